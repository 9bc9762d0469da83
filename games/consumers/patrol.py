"""Looks over all of this process's sockets together, since asking the database for each would cost more than its moves.

A change of access is signalled, but signals get lost. So every half minute, a socket whose session, user or club is no
longer as it was when last checked is checked again.
"""

import asyncio
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from typing import Protocol, TypeVar

from channels.db import database_sync_to_async
from django.contrib.sessions.models import Session
from django.db import Error as DatabaseError
from django.utils import timezone

from accounts.models import User
from clubs.models import Club
from clubs.permissions import Visitor
from games.services import online

T = TypeVar("T")

RECHECK_S = 30
BATCH = 500
LATELY = timedelta(minutes=1)  # longer than a connection takes, and than clocks differ


class Socket(Protocol):
    club: Club
    user: Visitor
    session_key: str | None

    async def recheck(self) -> None: ...


_sockets: set[Socket] = set()
_rounds: list[asyncio.Task[None]] = []
_checking = ThreadPoolExecutor(1, thread_name_prefix="socket-check")


async def in_checking_thread(check: Callable[[], T]) -> T:
    """One thread makes all the sockets' queries, so that a crowd that connects leaves the tables their share."""
    return await database_sync_to_async(check, thread_sensitive=False, executor=_checking)()


@contextmanager
def patrolled(socket: Socket) -> Iterator[None]:
    if not _sockets:
        _rounds.extend(map(asyncio.create_task, (_keep_checking(), online.keep_sharing())))
    _sockets.add(socket)
    try:
        yield
    finally:
        _sockets.discard(socket)
        while _rounds and not _sockets:
            _rounds.pop().cancel()


async def changed_lately(user: Visitor) -> bool:
    """One query, where checking again would take five, for each socket that a restart has cut off."""
    if not isinstance(user, User):
        return False
    changed = User.objects.filter(pk=user.pk, access_changed_at__gt=timezone.now() - LATELY)
    return await in_checking_thread(changed.exists)


async def _keep_checking() -> None:
    while True:
        await asyncio.sleep(RECHECK_S)
        sockets = list(_sockets)
        for first in range(0, len(sockets), BATCH):
            with suppress(DatabaseError):  # a table plays on without the database
                for socket in await in_checking_thread(partial(_stale, sockets[first:][:BATCH])):
                    await socket.recheck()


def _stale(sockets: Collection[Socket]) -> list[Socket]:
    sessions = Session.objects.filter(pk__in={socket.session_key for socket in sockets}, expire_date__gt=timezone.now())
    live = set(sessions.values_list("pk", flat=True))
    users = User.objects.filter(pk__in={socket.user.pk for socket in sockets}, is_active=True)
    stamps = set(users.values_list("pk", "access_changed_at"))
    clubs = set(
        Club.objects.filter(pk__in={socket.club.pk for socket in sockets}).values_list("pk", "listed", "closed")
    )

    def is_current(socket: Socket) -> bool:
        club, user = socket.club, socket.user
        if (club.pk, club.listed, club.closed) not in clubs:
            return False
        return not isinstance(user, User) or (
            socket.session_key in live and (user.pk, user.access_changed_at) in stamps
        )

    return [socket for socket in sockets if not is_current(socket)]
