"""How many people have a page of a club open. Counted in the cache, so that every process shares the number."""

import hashlib
import time
from contextlib import suppress

from django.core.cache import cache
from redis.exceptions import RedisError

from clubs.models import Club

PERIOD_S = 60  # longer than the time between a socket's checks


def mark(club: Club, who: object) -> None:
    """Counts somebody once in this period and the next, however many sockets they have. `who` tells people apart."""
    person, now = hashlib.sha256(str(who).encode()).hexdigest()[:24], _period()
    with suppress(RedisError, ValueError):  # ValueError: the counter has just expired
        for place in (club.pk, "site"):
            for counter in (f"online:{place}:{now}", f"online:{place}:{now + 1}"):
                if cache.add(f"{counter}:{person}", 1, 2 * PERIOD_S) and not cache.add(counter, 1, 2 * PERIOD_S):
                    cache.incr(counter)


def count(club: Club | None = None) -> int:
    """In one club, or on the whole site."""
    try:
        return cache.get(f"online:{club.pk if club else 'site'}:{_period()}", 0)
    except RedisError:
        return 0


def _period() -> int:
    return int(time.time() // PERIOD_S)
