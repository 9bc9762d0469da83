import uuid
from contextlib import AsyncExitStack

import pytest
from channels.layers import InMemoryChannelLayer
from channels_redis.pubsub import RedisPubSubChannelLayer
from redis import Redis

from games.live.hub import Hub
from games.live.redis_store import RedisStore
from games.live.sqlite_store import SqliteStore


class SqliteBackend:
    def __init__(self, path):
        self.layer = InMemoryChannelLayer()
        self.store = SqliteStore(path, self.layer)
        self.layers = [self.layer]

    def new_layer(self):
        return self.layer

    async def cut(self, table_id, length):
        delete = "DELETE FROM entries WHERE log = ? AND seq > ?"
        await self.store._transact(lambda: self.store._db.execute(delete, (table_id, length)))


class RedisBackend:
    def __init__(self, url):
        self.url, self.prefix = url, uuid.uuid4().hex
        self.layers = []
        self.layer = self.new_layer()
        self.store = RedisStore(url, self.prefix)

    def new_layer(self):
        """As another process would have."""
        self.layers.append(RedisPubSubChannelLayer(hosts=[self.url], prefix=self.prefix))
        return self.layers[-1]

    async def cut(self, table_id, length):
        with Redis.from_url(self.url) as redis:
            redis.ltrim(f"{self.prefix}:log:{table_id}", *((0, length - 1) if length else (1, 0)))


@pytest.fixture(params=["sqlite", "redis"])
async def backend(request, tmp_path):
    """A log store with its channel layer, and `cut`, which loses a log's tail as a crash would."""
    if request.param == "sqlite":
        backend = SqliteBackend(tmp_path / "tables.sqlite3")
    else:
        backend = RedisBackend(request.getfixturevalue("redis_url"))
    yield backend
    await backend.store.close()
    for layer in backend.layers:
        await layer.flush()


@pytest.fixture
def store(backend):
    return backend.store


@pytest.fixture
def marks():
    return []


@pytest.fixture
def new_hub(backend, marks):
    """Each hub stands for a process."""
    return lambda: Hub(backend.store, backend.new_layer(), marks.append)


@pytest.fixture
async def stack(backend):
    async with AsyncExitStack() as stack:
        yield stack
