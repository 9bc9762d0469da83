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

Person = int | bytes  # a player's id, or a hash of what tells a visitor from the others

_visits: Counter[tuple[int, Person]] = Counter()  # sockets, by club and person
_people: Counter[Person] = Counter()

SOCKETS.set_function(_people.total)


class NoRoom(Exception):
    def __init__(self, code: CloseCode) -> None:
        self.code = code


@contextmanager
def visiting(club: Club, who: int | str) -> Iterator[None]:
    """`who` is a player's id or any text for a visitor, so that somebody counts once however many sockets they have."""
    person = who if isinstance(who, int) else hashlib.sha256(who.encode()).digest()[:8]
    if _people[person] >= SOCKETS_A_PERSON:
        raise NoRoom(CloseCode.TOO_MANY_TABS)
    if _people.total() >= settings.MAX_SOCKETS:
        raise NoRoom(CloseCode.FULL)
    with _counted(_people, person), _counted(_visits, (club.pk, person)):
        yield


def count(club: Club | None = None) -> int:
    """In one club, or on the whole site."""
    return len(_people_in(club))


def user_ids(club: Club | None = None) -> set[int]:
    """Whatever their setting says, so never show these as they are: `social.services.presence` knows who sees whom."""
    return {person for person in _people_in(club) if isinstance(person, int)}


def _people_in(club: Club | None) -> set[Person]:
    elsewhere = [visits for process, visits in bulletin.read("online").items() if process != bulletin.PROCESS]
    return {person for club_id, person in set(_visits).union(*elsewhere) if club is None or club_id == club.pk}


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
