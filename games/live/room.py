"""A replica with the sockets that share it, and its upkeep: heartbeats, presence and deadlines."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

from channels.layers import BaseChannelLayer
from redis.exceptions import RedisError

from games.live import deadlines, decide
from games.live.client import Client
from games.live.protocol import CloseCode
from games.live.replica import Replica
from games.live.store import LogGone, Pulse, StoreUnavailable, group_of

logger = logging.getLogger(__name__)

BEAT_MS = 2000
LAPSE_MS = 6000  # longer than a browser's longest back-off, so that nobody is marked away straight after an outage
RETRY_MS = 200
BEATS_IN_PLAY = 3  # while events flow, which show a browser all that a beat does, only one in so many is sent

_overdue = partial(deadlines.overdue, chance=secrets.SystemRandom())


async def wait_for(event: asyncio.Event, ms: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(ms / 1000):
            await event.wait()
    event.clear()


class Room:
    def __init__(self, replica: Replica, layer: BaseChannelLayer) -> None:
        self.replica, self._layer = replica, layer
        self.clients: set[Client] = set()
        self.missing: dict[str, int] = {}  # connections that hold a seat but have no presence, and since when
        self._hosted = True
        self._beats = 0

    @property
    def attended(self) -> bool:
        """False while everybody whom the log calls connected seems to have gone with a process that died."""
        return any(one.connection and one.connection not in self.missing for one in self.replica.table.sitters)

    @asynccontextmanager
    async def visit(self, client: Client, *, watch: bool = False) -> AsyncIterator[None]:
        replica, lapsed = self.replica, False
        try:
            await self.look_around(client.connection)
            if not self.attended:  # the first one back after an outage, so the round pauses where it stood
                await self._mark_away(missing_for=0)
            await replica.submit(client.claim(if_vacant=watch))
            self.clients.add(client)
            replica.listeners.add(client)
            await client.send_snapshot()
            yield
        except asyncio.CancelledError:  # the server is stopping
            lapsed = True
            raise
        finally:
            self.clients.discard(client)
            replica.listeners.discard(client)
            with suppress(LogGone):
                await replica.submit(partial(decide.disconnect, connection=client.connection, lapsed=lapsed))

    async def pass_on(self, connection: str, text: str) -> None:
        """Sends a frame to one socket of the table, in whichever process it is. It may get lost."""
        if not await self._send_here(connection, text):
            with suppress(RedisError, OSError):
                await self._layer.group_send(
                    group_of(self.replica.id), {"type": "frame", "to": connection, "text": text}
                )

    async def deliver(self, message: dict[str, Any]) -> None:
        """Takes a message from the table's group."""
        if "to" in message:
            await self._send_here(message["to"], message["text"])
        else:
            await self.replica.deliver(message)

    async def look_around(self, *arriving: str) -> Pulse:
        pulse = await self.replica.poll([*arriving, *(client.connection for client in self.clients if client.user)])
        now, table = self.replica.store.now(), self.replica.table
        holders = {sitter.connection for sitter in table.sitters if sitter.connection and table.stage != "finished"}
        self.missing = {connection: self.missing.get(connection, now) for connection in holders - pulse.present}
        return pulse

    async def keep(self) -> None:
        store = self.replica.store
        next_beat = store.now() + BEAT_MS
        while True:
            try:
                if not 0 < next_beat - store.now() <= 2 * BEAT_MS:  # it is time, or the clock was set back
                    next_beat = store.now() + BEAT_MS
                    await self._beat()
                await self._return_seats()
                wake = min(next_beat, await self._meet_deadline() or next_beat)
            except StoreUnavailable as error:
                logger.info("Table %s cannot reach its log: %s", self.replica.id, error)
                self.missing.clear()
                wake = next_beat
            except LogGone:
                for client in tuple(self.clients):
                    await client.close(CloseCode.GONE)
                wake = next_beat
            except Exception:
                logger.exception("The upkeep of table %s failed", self.replica.id)
                wake = next_beat
            await wait_for(self.replica.stirred, wake - store.now())

    async def _send_here(self, connection: str, text: str) -> bool:
        """Says whether the socket is in this process."""
        client = next((client for client in self.clients if client.connection == connection), None)
        if client:
            await client.send(text)
        return client is not None

    async def _beat(self) -> None:
        pulse = await self.look_around()
        hosted = pulse.hosted or not self.replica.table.needs_bots
        # A host takes a moment to pick a table up, so only a second beat without one is worth telling.
        bots_paused, steady = not hosted and not self._hosted, hosted and self._hosted
        self._hosted, self._beats = hosted, self._beats + 1
        flowing = self.replica.now() - self.replica.table.at < BEAT_MS / 4
        for client in tuple(self.clients):
            if client.owes_ack or not (steady and flowing and self._beats % BEATS_IN_PLAY):
                await client.send_beat(bots_paused)
        await self._mark_away(missing_for=LAPSE_MS)

    async def _mark_away(self, missing_for: int) -> None:
        for connection, since in tuple(self.missing.items()):
            if self.replica.store.now() - since >= missing_for:
                await self.replica.submit(partial(decide.disconnect, connection=connection, lapsed=True))

    async def _return_seats(self) -> None:
        """Gives each seat that has no controller to a socket of its person, such as a watcher who has sat down."""
        for client in tuple(self.clients):
            claim = client.claim(if_vacant=True)
            if not isinstance(claim(self.replica.table, 0), str | None):
                await self.replica.submit(claim)

    async def _meet_deadline(self) -> int | None:
        """Acts on a deadline that has passed, and says when to look again."""
        replica = self.replica
        if replica.table.people and not self.attended:
            return None
        deadline = deadlines.next_deadline(replica.table)
        if deadline is None or deadline > replica.now():
            return deadline
        await replica.submit(_overdue)
        return replica.now() + RETRY_MS
