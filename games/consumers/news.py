"""The socket of every page off the table. It only passes on nudges, as {"topic": …}."""

import asyncio
import json
from contextlib import AbstractAsyncContextManager

from games.consumers.guarded import GuardedConsumer
from games.live.groups import running
from games.services.news import club_group

# Each nudge makes a page fetch, so a topic rests after it goes out. What comes meanwhile goes out once, afterwards.
REST_S = 1.0
LONGER_RESTS_S = {"lobby": 3.0}


class NewsConsumer(GuardedConsumer):
    def serving(self) -> AbstractAsyncContextManager[None]:
        self._due: asyncio.Queue[str] = asyncio.Queue()
        self._waiting: set[str] = set()
        self._rests_until: dict[str, float] = {}
        return running(self._forward())

    def more_groups(self) -> list[str]:
        return [club_group(self.club.pk)]

    async def news(self, topic: str) -> None:
        if topic not in self._waiting:
            self._waiting.add(topic)
            asyncio.get_running_loop().call_at(self._rests_until.get(topic, 0), self._due.put_nowait, topic)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        """The page greets. By now the groups are joined, so the answer tells it that it will miss nothing more."""
        await self.news("connected")

    async def _forward(self) -> None:
        while True:
            topic = await self._due.get()
            self._waiting.remove(topic)
            self._rests_until[topic] = asyncio.get_running_loop().time() + LONGER_RESTS_S.get(topic, REST_S)
            await self.send_text(json.dumps({"topic": topic}))
