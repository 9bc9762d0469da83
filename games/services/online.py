"""Who has a page of a club open, counted by their sockets."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

from clubs.models import Club
from games.live.metrics import SOCKETS
from games.live.protocol import CloseCode
from games.services import bulletin

SOCKETS_A_PERSON = 20  # in one process

_visits: Counter[tuple[int, bytes]] = Counter()  # sockets, by club and person
_people: Counter[bytes] = Counter()

SOCKETS.set_function(_people.total)


class NoRoom(Exception):
    def __init__(self, code: CloseCode) -> None:
        self.code = code


@contextmanager
def visiting(club: Club, who: object) -> Iterator[None]:
    """`who` tells people apart, so that somebody counts once however many sockets they have."""
    person = hashlib.sha256(str(who).encode()).digest()[:8]
    if _people[person] >= SOCKETS_A_PERSON:
        raise NoRoom(CloseCode.TOO_MANY_TABS)
    if _people.total() >= settings.MAX_SOCKETS:
        raise NoRoom(CloseCode.FULL)
    with _counted(_people, person), _counted(_visits, (club.pk, person)):
        yield


def count(club: Club | None = None) -> int:
    """In one club, or on the whole site."""
    elsewhere = [visits for process, visits in bulletin.read("online").items() if process != bulletin.PROCESS]
    return len({person for club_id, person in set(_visits).union(*elsewhere) if club is None or club_id == club.pk})


async def keep_sharing() -> None:
    await bulletin.keep_posting("online", lambda: set(_visits))


@contextmanager
def _counted(counter: Counter, key: object) -> Iterator[None]:
    counter[key] += 1
    try:
        yield
    finally:
        counter[key] -= 1
        if not counter[key]:
            del counter[key]
