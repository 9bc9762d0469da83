"""When the garbage collector runs, since it stops every table."""

import asyncio
import gc
from collections.abc import Iterator
from contextlib import contextmanager

from django.urls import get_resolver

WORTH_COLLECTING = 100  # closed sockets
LET_GO_S = 2  # by when the server has dropped a closed socket


def settle() -> None:
    """Takes the loaded code out of the collector's sight."""
    get_resolver().url_patterns  # noqa: B018  (which imports the views)
    gc.collect()
    gc.freeze()
    # Moves keep replacing each table's objects, so even a young collection looks through them all, and finds nothing.
    gc.set_threshold(50_000, 2, 3)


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
