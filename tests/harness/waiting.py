"""Tests wait for a condition, never for a length of time."""

import asyncio
import time

POLL_SECONDS = 0.02


def wait_until(condition, timeout=30, what=None, every=POLL_SECONDS):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Waited {timeout} s for {what or condition}"
        time.sleep(every)
    return value


async def eventually(condition, seconds=30, what=None):
    """`wait_until` for async tests: the event loop runs on meanwhile."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Waited {seconds} s for {what or condition}"
        await asyncio.sleep(POLL_SECONDS)
    return value
