"""When the garbage collector runs, since it stops every table."""

import asyncio
import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from django.conf import settings

WORTH_COLLECTING = 100  # closed sockets
LET_GO_S = 2  # by when the server has dropped a closed socket


def collect_rarely() -> None:
    """For a process's start. Python's own pace adds a third to every command's time, and finds next to nothing."""
    # Moves keep replacing each table's objects, so even a young collection looks through them all.
    gc.set_threshold(50_000, 2, 3)
    atexit.register(gc.freeze)


def settle() -> None:
    """Takes the loaded code out of the collector's sight."""
    import_module(settings.ROOT_URLCONF)  # and with it the views
    gc.collect()
    gc.freeze()


class Tidier:
    """Closed sockets leave cycles that only a full collection frees. One runs when they outnumber the open ones."""

    def __init__(self) -> None:
        self._open = self._closed = 0

    @contextmanager
    def socket(self) -> Iterator[None]:
        self._open += 1
        try:
            yield
        finally:
            self._open -= 1
            self._closed += 1
            if self._closed >= max(self._open, WORTH_COLLECTING):
                self._closed = 0
                asyncio.get_running_loop().call_later(LET_GO_S, gc.collect)
