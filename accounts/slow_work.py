"""Work that takes a second or so waits in a line of its own, so that it holds up no ordinary page."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import connection

# Set by the web server for each request: lets the next request run while this one is still at work.
give_up_turn: ContextVar[Callable[[], object]] = ContextVar("give_up_turn", default=lambda: None)


def step_aside() -> None:
    """For a request that is about to wait: lets other pages have its turn and its database connection."""
    give_up_turn.get()()
    if not connection.in_atomic_block:
        connection.close()


class Busy(Exception):
    """The line is too long. The visitor is told that the site is busy."""


class Line:
    def __init__(self, at_once: int, longest: int) -> None:
        self._working = threading.Semaphore(at_once)
        self._places = threading.Semaphore(longest)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Waits for a turn, or raises Busy. Also a decorator."""
        if not self._places.acquire(blocking=False):
            raise Busy
        try:
            step_aside()
            with self._working:
                yield
        finally:
            self._places.release()


# More at once would crowd the tables' thread off its core.
passwords = Line(at_once=2, longest=100)
files = Line(at_once=1, longest=40)  # uploads and downloads
