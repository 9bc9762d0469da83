"""The limit on one socket's nudges, since each makes a page fetch."""

import asyncio
from collections.abc import Awaitable, Callable

REST_S = 1.0
LONGER_RESTS_S = {"lobby": 3.0, "standings": 3.0}


class Nudges:
    """A topic rests after it goes out. What comes meanwhile goes out once, afterwards."""

    def __init__(self, send: Callable[[str], Awaitable[None]]) -> None:
        self._send = send
        self._rests_until: dict[str, float] = {}
        self._waiting: dict[str, asyncio.Task[None]] = {}

    async def add(self, topic: str) -> None:
        if topic in self._waiting:
            return
        wait_s = self._rests_until.get(topic, 0) - asyncio.get_running_loop().time()
        if wait_s > 0:
            self._waiting[topic] = asyncio.create_task(self._send_later(topic, wait_s))
        else:
            await self._send_now(topic)

    def close(self) -> None:
        for task in self._waiting.values():
            task.cancel()

    async def _send_later(self, topic: str, wait_s: float) -> None:
        await asyncio.sleep(wait_s)
        del self._waiting[topic]
        await self._send_now(topic)

    async def _send_now(self, topic: str) -> None:
        self._rests_until[topic] = asyncio.get_running_loop().time() + LONGER_RESTS_S.get(topic, REST_S)
        await self._send(topic)
