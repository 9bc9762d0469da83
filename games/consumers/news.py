"""The socket of every page off the table. It only passes on nudges, as {"topic": …}."""

import asyncio
import json
from contextlib import AbstractAsyncContextManager

from games.consumers.guarded import GuardedConsumer
from games.live.groups import running
from games.services.news import club_group

QUIET_S = 1.0  # after a nudge; those that come meanwhile wait, and each topic then goes out once


class NewsConsumer(GuardedConsumer):
    def serving(self) -> AbstractAsyncContextManager[None]:
        self.stirred = asyncio.Event()
        self.waiting: set[str] = set()
        return running(self._forward())

    def more_groups(self) -> list[str]:
        return [club_group(self.club.pk)]

    async def news(self, topic: str) -> None:
        self.waiting.add(topic)
        self.stirred.set()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        """The page greets. By now the groups are joined, so the answer tells it that it will miss nothing more."""
        await self.news("connected")

    async def _forward(self) -> None:
        while await self.stirred.wait():
            self.stirred.clear()
            topics, self.waiting = self.waiting, set()
            for topic in sorted(topics):
                await self.send_text(json.dumps({"topic": topic}))
            await asyncio.sleep(QUIET_S)
