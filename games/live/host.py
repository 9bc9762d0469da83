"""The bot host: leases due tables from the store, plays their bots, and meets the deadlines of deserted ones."""

import asyncio
import logging
import secrets
import sys

from games.live import metrics
from games.live.bot_seats import BotSeats
from games.live.hub import Hub
from games.live.replica import due_time
from games.live.room import Room, wait_for
from games.live.store import LogGone, StoreUnavailable

logger = logging.getLogger(__name__)

RENEW_MS = 400
MAX_TABLES = 500
TABLES_AT_ONCE = 25  # few, so that hosts share a sudden load
SWITCH_S = 0.00005


class BotHost:
    def __init__(self, hub: Hub) -> None:
        self.id = secrets.token_hex(6)
        self.tables: dict[str, asyncio.Task[None]] = {}
        self._hub = hub

    async def run(self) -> None:
        # Archiving runs in other threads. By default each socket call would then wait 5 ms or more for the GIL.
        sys.setswitchinterval(SWITCH_S)
        try:
            while True:
                try:
                    await self._renew()
                except StoreUnavailable as error:
                    logger.info("The bot host cannot reach the log: %s", error)
                await asyncio.sleep(RENEW_MS / 1000)
        finally:
            for task in self.tables.values():
                task.cancel()
            await asyncio.gather(*self.tables.values(), return_exceptions=True)

    async def _renew(self) -> None:
        self.tables = {table_id: task for table_id, task in self.tables.items() if not task.done()}
        more = min(TABLES_AT_ONCE, MAX_TABLES - len(self.tables))
        leased = await self._hub.store.lease(self.id, self.tables, more)
        for table_id in self.tables.keys() - leased:
            self.tables.pop(table_id).cancel()
        for table_id in leased - self.tables.keys():
            self.tables[table_id] = asyncio.create_task(self._host(table_id))

    async def _host(self, table_id: str) -> None:
        """After a failure the lease runs out, and the table is taken afresh."""
        try:
            async with self._hub.open(table_id) as room:
                await _play_bots(room)
                await room.replica.poll()  # which tells the store when the table is next due
        except (LogGone, StoreUnavailable):
            pass
        except Exception:
            logger.exception("Hosting table %s failed", table_id)


async def _play_bots(room: Room) -> None:
    replica, bots = room.replica, BotSeats()
    while room.missing or 0 <= due_time(replica.table, replica.now()) <= replica.now():
        bots.see(replica.table, replica.now())
        due = bots.due() if room.attended else None
        if due is not None and due <= replica.now():
            metrics.BOT_LATENESS.observe((replica.now() - due) / 1000)
            await asyncio.gather(*map(replica.submit, bots.act(replica.now())))
        else:
            await wait_for(replica.changed, RENEW_MS if due is None else due - replica.now())
