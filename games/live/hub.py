"""Keeps one room for each table that this process has a socket, a bot or a request at."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field

from channels.layers import BaseChannelLayer

from games.live.groups import listening, running
from games.live.metrics import REPLICAS
from games.live.replica import Replica
from games.live.room import Room
from games.live.store import Store, group_of


@dataclass
class Shared:
    room: Room | None = None
    users: int = 0
    opening: asyncio.Lock = field(default_factory=asyncio.Lock)
    upkeep: AsyncExitStack = field(default_factory=AsyncExitStack)


class Hub:
    def __init__(self, store: Store, layer: BaseChannelLayer, on_marked: Callable[[str], object]) -> None:
        """`on_marked` gets the id of a table that needs archiving, and must not block."""
        self.store, self.layer = store, layer
        self.tables: dict[str, Shared] = {}
        self._on_marked = on_marked

    @asynccontextmanager
    async def open(self, table_id: str) -> AsyncIterator[Room]:
        """Raises LogGone or StoreUnavailable."""
        shared = self.tables.setdefault(table_id, Shared())
        shared.users += 1
        try:
            async with shared.opening:
                shared.room = shared.room or await self._load(table_id, shared.upkeep)
            yield shared.room
        finally:
            shared.users -= 1
            if not shared.users:
                del self.tables[table_id]
                await shared.upkeep.aclose()

    async def _load(self, table_id: str, upkeep: AsyncExitStack) -> Room:
        room = Room(Replica(table_id, self.store, self._on_marked), self.layer)
        # Read before subscribing, because the Redis layer leaks a queue when it subscribes during an outage.
        await room.replica.poll()
        async with AsyncExitStack() as stack:
            await stack.enter_async_context(listening(self.layer, [group_of(table_id)], room.deliver))
            await room.look_around()
            await stack.enter_async_context(running(room.keep()))
            stack.enter_context(REPLICAS.track_inprogress())
            upkeep.push_async_exit(stack.pop_all())
        return room
