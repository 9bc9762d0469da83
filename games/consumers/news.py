"""The socket of every page off the table. It passes on nudges, as {"topic": …}, and keeps the lobby's list current."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Annotated, Any

import msgspec

from clubs.models import Club
from clubs.permissions import Visitor
from games.consumers.audience import Audience
from games.consumers.guarded import GuardedConsumer
from games.live.groups import listening
from games.services import runtime
from games.services.lobby_list import LobbyList, Parts, may_play
from games.services.news import club_group, followers_group

RECOUNT_S = 30  # nothing announces a change in the number online


class Greeting(msgspec.Struct):
    lobby: int | None = None  # the page of the list that it shows
    follows: Annotated[str, msgspec.Meta(pattern=r"\A[a-z0-9-]{1,40}\Z")] | None = None  # the key of what it shows


class NewsConsumer(GuardedConsumer):
    lobby_page: int | None = None
    follows: str | None = None
    lobby_parts: Parts  # as last sent

    def authorise(self, club: Club, user: Visitor) -> None:
        self.may_play = may_play(user, club)

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        self.lobby_parts = {}
        async with (
            ClubAudience.joined(club_group(self.club.pk), self) as self.audience,
            AsyncExitStack() as self._groups,
        ):
            yield

    async def send_nudge(self, topic: str) -> None:
        await self.send_text(json.dumps({"topic": topic}))

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        """The page greets. By now the groups are joined, so the answer tells it that it will miss nothing more."""
        with suppress(msgspec.MsgspecError, RecursionError):
            greeting = msgspec.json.decode(text_data or "", type=Greeting)
            self.lobby_page = greeting.lobby
            if greeting.follows and not self.follows:  # one key to a socket
                self.follows, groups = greeting.follows, [followers_group(greeting.follows)]
                await self._groups.enter_async_context(listening(runtime.hub().layer, groups, self._hear))
        if self.lobby_page is not None:
            self.audience.out_of_date.set()
        await self.nudges.add("connected")

    async def show_lobby(self, parts: Parts) -> None:
        shown, self.lobby_parts = self.lobby_parts, parts
        changed = {name: html for name, html in parts.items() if shown.get(name) != html}
        if changed or list(parts) != list(shown):
            await self.send_text(json.dumps({"topic": "lobby", "order": list(parts), "parts": changed}))


class ClubAudience(Audience[NewsConsumer]):
    rest_s = 3.0
    _recount: asyncio.TimerHandle | None = None

    async def hear(self, message: dict[str, Any]) -> None:
        if message["topic"] != "lobby":
            await super().hear(message)
            return
        self.out_of_date.set()
        for socket in tuple(self.sockets):
            if socket.lobby_page is None:
                await socket.nudges.add("lobby")

    async def update(self) -> None:
        viewers = [socket for socket in self.sockets if socket.lobby_page is not None]
        if not viewers:
            return
        if self._recount:
            self._recount.cancel()
        self._recount = asyncio.get_running_loop().call_later(RECOUNT_S, self.out_of_date.set)

        def render(club: Club, readers: list[NewsConsumer]) -> list[Parts]:
            tables = LobbyList(club)
            return [tables.parts(viewer.user, viewer.lobby_page, viewer.may_play) for viewer in readers]

        for viewer, parts in (await self.render_for(viewers, render)).items():
            await viewer.show_lobby(parts)
