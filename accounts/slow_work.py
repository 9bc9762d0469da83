"""Work that takes a second or so waits in a line of its own, so that it holds up no ordinary page."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import connection

# Set by the web server for each request: lets the next request run while this one is still at work.
give_up_turn: ContextVar[Callable[[], object]] = ContextVar("give_up_turn", default=lambda: None)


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
            give_up_turn.get()()
            if not connection.in_atomic_block:
                connection.close()  # or those who wait would hold all of the pool's connections
            with self._working:
                yield
        finally:
            self._places.release()


# More at once would crowd the tables' thread off its core.
passwords = Line(at_once=2, longest=100)
files = Line(at_once=1, longest=40)  # uploads and downloads
