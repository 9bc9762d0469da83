import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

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
    key = f"lock:{name}"
    with suppress(RedisError):
        while not cache.add(key, True, HELD_AT_MOST_S):
            step_aside()
            time.sleep(LOOK_EVERY_S)
    try:
        yield
    finally:
        with suppress(RedisError):
            cache.delete(key)
