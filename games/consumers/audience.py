"""The sockets of this process that follow one club or one table.

They share one place in the channel layer's group. What a whole crowd is shown, the lobby's list or a line of chat, is
rendered once in each language and sent, where a nudge would make each of them fetch it.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, Generic, Self, TypeVar

from channels.db import database_sync_to_async
from django.utils import translation

from clubs.models import Club
from clubs.scope import club_scope
from games.consumers.guarded import GuardedConsumer
from games.live.groups import listening, running
from games.services import runtime

logger = logging.getLogger(__name__)
Socket = TypeVar("Socket", bound=GuardedConsumer)
T = TypeVar("T")

_audiences: dict[str, Any] = {}


class Audience(Generic[Socket]):
    rest_s: float  # between two calls of `update`

    def __init__(self, group: str, club_id: int) -> None:
        self.group, self.club_id = group, club_id
        self.sockets: set[Socket] = set()
        self.out_of_date = asyncio.Event()
        self._members = 0  # the sockets, and those that are still joining
        self._opening = asyncio.Lock()
        self._upkeep: AsyncExitStack | None = None

    @classmethod
    @asynccontextmanager
    async def joined(cls, group: str, socket: Socket) -> AsyncIterator[Self]:
        audience = _audiences[group] = _audiences.get(group) or cls(group, socket.club.pk)
        audience._members += 1
        try:
            async with audience._opening:
                audience._upkeep = audience._upkeep or await audience._open()
            audience.sockets.add(socket)
            yield audience
        finally:
            audience.sockets.discard(socket)
            audience._members -= 1
            if not audience._members:
                del _audiences[group]
                if audience._upkeep:
                    await audience._upkeep.aclose()

    async def hear(self, message: dict[str, Any]) -> None:
        """Takes a message from the group. A subclass picks out its own, and sets `out_of_date`."""
        for socket in tuple(self.sockets):
            await socket.nudges.add(message["topic"])

    async def update(self) -> None:
        """Sends each socket what is new to it."""
        raise NotImplementedError

    async def render_for(
        self, sockets: list[Socket], render: Callable[[Club, list[Socket]], list[T]]
    ) -> dict[Socket, T]:
        """What each socket is to be shown. `render` is called for the readers of one language at a time.

        It runs in a thread, with the club as it is now and in its scope.
        """

        def scoped() -> dict[Socket, T]:
            club = Club.objects.get(pk=self.club_id)
            shown: dict[Socket, T] = {}
            for language in {socket.language for socket in sockets}:
                readers = [socket for socket in sockets if socket.language == language]
                with club_scope(club), translation.override(language):
                    shown.update(zip(readers, render(club, readers), strict=True))
            return shown

        return await database_sync_to_async(scoped, thread_sensitive=False)()

    async def _open(self) -> AsyncExitStack:
        async with AsyncExitStack() as stack:
            await stack.enter_async_context(listening(runtime.hub().layer, [self.group], self.hear))
            await stack.enter_async_context(running(self._keep_updating()))
            return stack.pop_all()

    async def _keep_updating(self) -> None:
        while await self.out_of_date.wait():
            self.out_of_date.clear()
            try:
                await self.update()
            except Exception:
                logger.exception("Updating the pages of %s failed", self.group)
            await asyncio.sleep(self.rest_s)
