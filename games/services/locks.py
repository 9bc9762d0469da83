import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache

from django.core.cache import cache
from redis.exceptions import RedisError

from accounts.slow_work import step_aside

HELD_AT_MOST_S = 15  # after which its holder counts as dead
LOOK_EVERY_S = 0.01


@contextmanager
def one_at_a_time(name: str) -> Iterator[None]:
    """Makes all processes take turns, through the cache, so that no database transaction stays open meanwhile.

    It only saves work: without Redis, or when a holder is very slow, two may be inside at once.
    """
    key, here = f"lock:{name}", _lock_in_this_process(name)
    if not here.acquire(blocking=False):  # so that only one of a crowd keeps asking the cache
        step_aside()
        here.acquire()
    try:
        with suppress(RedisError):
            while not cache.add(key, True, HELD_AT_MOST_S):
                step_aside()
                time.sleep(LOOK_EVERY_S)
        yield
    finally:
        with suppress(RedisError):
            cache.delete(key)
        here.release()


@lru_cache(maxsize=1024)
def _lock_in_this_process(name: str) -> threading.Lock:
    return threading.Lock()
