"""Tables of bots on a site's Redis, each with one person who sits and watches, as through a web process."""

import json
import secrets
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager

from celery import Celery
from channels_redis.pubsub import RedisPubSubChannelLayer

from games.bots.profile import Profile
from games.engine.rules import CLASSIC
from games.live import entries as e
from games.live.client import Client
from games.live.hub import Hub
from games.live.policy import UNATTENDED
from games.live.redis_store import RedisStore
from games.live.replica import Replica
from games.live.simulation import cast_of, play_match
from games.live.store import NEVER, START, to_row

WATCHER = e.Person(1, "Watcher")


class Watcher:
    def __init__(self, replica: Replica) -> None:
        self.replica = replica
        self.client = Client(replica, self._hear, self._hear_of_closing, WATCHER.id, WATCHER.name)
        self.bots_paused = False

    async def _hear(self, text: str) -> None:
        frame = json.loads(text)
        if frame["type"] == "beat":
            self.bots_paused = frame.get("bots_paused", False)
            await self.client.receive(json.dumps({"type": "ack", "beat": frame["beat"]}))
            if self.replica.table.stage == "scores":
                await self.client.receive(json.dumps({"type": "ready", "round": self.replica.table.number}))

    async def _hear_of_closing(self, code: int) -> None:
        raise RuntimeError(f"the table closed its watcher's socket with {code}")


class AttendedTables:
    def __init__(self, hub: Hub, stack: AsyncExitStack, url: str, prefix: str) -> None:
        self.hub, self._stack, self._url, self._prefix = hub, stack, url, prefix

    async def open(self, bots: Sequence[Profile], seed: str, deals: tuple[e.Deal, ...] = ()) -> Watcher:
        players = (WATCHER, *(e.NamedBot(profile.name, profile) for profile in bots))
        now, table_id = self.hub.store.now(), secrets.token_hex(6)
        opened = e.Opened(
            now, e.LOG_VERSION, "bench", CLASSIC, len(players), players, seed, True, deals, policy=UNATTENDED
        )
        await self.hub.store.create(table_id, to_row(opened), NEVER)
        room = await self._stack.enter_async_context(self.hub.open(table_id))
        watcher = Watcher(room.replica)
        await self._stack.enter_async_context(room.visit(watcher.client))
        return watcher

    async def store_a_match(self) -> str:
        """A whole match's log, for `queue_archiving`."""
        table_id = secrets.token_hex(6)
        first, *rows = map(to_row, play_match(cast_of([Profile(6)] * 4)))
        await self.hub.store.create(table_id, first, NEVER)
        await self.hub.store.append(table_id, START.after([first]), rows, None, mark=False)
        return table_id

    def queue_archiving(self, table_id: str, times: int) -> None:
        """Each task reads and folds the whole log, which is most of what archiving costs a worker."""
        with Celery(broker=self._url, set_as_current=False, fixups=[]) as app:
            app.conf.broker_transport_options = {"global_keyprefix": f"{self._prefix}:celery:"}
            for _ in range(times):
                app.send_task("games.tasks.tables.archive_table", [table_id])

    @property
    def task_queue(self) -> str:
        """Its key in Redis."""
        return f"{self._prefix}:celery:celery"


@asynccontextmanager
async def attended_tables(env: Mapping[str, str]) -> AsyncIterator[AttendedTables]:
    """`env` is the site's environment."""
    url, prefix = env["REDIS_URL"], env["NERTZ_REDIS_PREFIX"]
    layer = RedisPubSubChannelLayer(hosts=[url], prefix=prefix)
    store = RedisStore(url, prefix)
    async with AsyncExitStack() as stack:
        stack.push_async_callback(layer.flush)
        stack.push_async_callback(store.close)
        yield AttendedTables(Hub(store, layer, on_marked=lambda table_id: None), stack, url, prefix)
