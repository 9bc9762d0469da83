from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any
from urllib.parse import parse_qs

from accounts.models import User
from clubs.models import Club
from clubs.permissions import Visitor, why_cannot_play
from games.consumers.audience import Audience
from games.consumers.guarded import GuardedConsumer
from games.live import decide
from games.live.client import Client
from games.live.protocol import News
from games.live.replica import encode
from games.live.store import LogGone
from games.services import chat, runtime
from games.services.access import visible_table
from games.services.news import table_group


class TableConsumer(GuardedConsumer):
    client: Client

    def authorise(self, club: Club, user: Visitor) -> bool:
        """Whether the visitor may play, and not only watch."""
        self.table_id = visible_table(self.scope["url_route"]["kwargs"]["table_id"], user).id
        return isinstance(user, User) and not why_cannot_play(user, club)

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        watch = "watch" in parse_qs(self.scope["query_string"].decode("latin-1"), keep_blank_values=True)
        async with runtime.hub().open(self.table_id) as room:
            player = self.user.pk if self.grant else None
            self.client = Client(room.replica, self.send_text, self.end, player, str(self.user), room.pass_on)
            async with room.visit(self.client, watch=watch), TableAudience.joined(table_group(self.table_id), self):
                yield

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        await self.client.receive(text_data)

    async def send_nudge(self, topic: str) -> None:
        await self.send_text(encode(News(topic)))

    async def recheck(self) -> None:
        await super().recheck()
        self.client.name = str(self.user)

    async def barred(self) -> None:
        with suppress(LogGone):
            await self.client.replica.submit(partial(decide.leave, user=self.client.user))


class TableAudience(Audience[TableConsumer]):
    """Sends each new line of chat to those who may read it."""

    rest_s = 0.5

    def __init__(self, group: str, club_id: int) -> None:
        super().__init__(group, club_id)
        self._said: list[int] = []

    async def hear(self, message: dict[str, Any]) -> None:
        if message["type"] == "said":
            self._said.append(message["id"])
            self.out_of_date.set()
        else:
            await super().hear(message)

    async def update(self) -> None:
        said = list(self._said)

        def render(club: Club, readers: list[TableConsumer]) -> list[list[str]]:
            lines = chat.render_new(said, [reader.user for reader in readers])
            return [lines.get(reader.user.pk, []) for reader in readers]

        shown = await self.render_for(list(self.sockets), render)
        del self._said[: len(said)]  # only now, so that after a failure they go out with the next line
        for socket, lines in shown.items():
            if lines:
                await socket.send_text(encode(News("chat", lines)))
