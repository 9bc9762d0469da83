"""How many people have a page of a club open. Each process knows its own, and shares them through the cache."""

import asyncio
import hashlib
import secrets
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.core.cache import cache
from redis.exceptions import RedisError

from clubs.models import Club

SHARE_S = 5
DIRECTORY = "online"  # lists the keys of the processes that share

_key = f"online:{secrets.token_hex(6)}"
_sockets: Counter[tuple[int, bytes]] = Counter()  # by club and person


@contextmanager
def visiting(club: Club, who: object) -> Iterator[None]:
    """`who` tells people apart, so that somebody counts once however many sockets they have."""
    visit = club.pk, hashlib.sha256(str(who).encode()).digest()[:8]
    _sockets[visit] += 1
    try:
        yield
    finally:
        _sockets[visit] -= 1
        if not _sockets[visit]:
            del _sockets[visit]


def count(club: Club | None = None) -> int:
    """In one club, or on the whole site."""
    visits = set(_sockets)
    with suppress(RedisError):
        visits = visits.union(*_of_others().values())
    return len({person for club_id, person in visits if club is None or club_id == club.pk})


def share() -> None:
    with suppress(RedisError):
        cache.set(_key, set(_sockets), 3 * SHARE_S)
        # Two processes may overwrite each other here, and the loser is back with its next turn.
        cache.set(DIRECTORY, {_key, *_of_others()}, 3 * SHARE_S)


async def keep_sharing() -> None:
    while True:
        await asyncio.to_thread(share)
        await asyncio.sleep(SHARE_S)


def _of_others() -> dict[str, set[tuple[int, bytes]]]:
    return cache.get_many(cache.get(DIRECTORY, set()) - {_key})
