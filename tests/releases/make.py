"""`python -m tests.releases.make` keeps this version's stored formats in a new folder, such as tests/releases/0.1."""

import asyncio
import gzip
import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from channels.layers import InMemoryChannelLayer
from redis import Redis

from games.live.fold import fold
from games.live.redis_store import RedisStore
from games.live.replica import due_time
from games.live.sqlite_store import SqliteStore
from games.live.store import START, to_entry
from tests.harness.services import RedisServer
from tests.harness.site import Site

RELEASES = Path(__file__).parent
ROOT = RELEASES.parents[1]
SECRET_KEY = "not a secret: it signs only the sessions of the tests' made-up people"


def make(folder, work):
    site = Site(work, {"PYTHONPATH": str(ROOT), "NERTZ_SECRET_KEY": SECRET_KEY})
    expected, logs, record = json.loads(site.shell("from tests.releases.filling import fill; fill()"))
    asyncio.run(write_logs(SqliteStore(work / "tables.sqlite3", InMemoryChannelLayer()), logs))
    redis_keys = keys_in_redis(logs, work)

    folder.mkdir()
    site.command("backup", folder / "site.backup")
    for database in (site.data_dir / "site.sqlite3", work / "tables.sqlite3"):
        with closing(sqlite3.connect(database)) as connection:
            connection.execute("VACUUM")
        (folder / f"{database.name}.gz").write_bytes(gzip.compress(database.read_bytes()))
    (folder / "secret_key").write_text(SECRET_KEY)
    (folder / "redis.json.gz").write_bytes(gzip.compress(json.dumps(redis_keys).encode()))
    (folder / "record.json").write_text(record, encoding="utf-8")
    (folder / "expected.json").write_text(json.dumps(expected, ensure_ascii=False), encoding="utf-8")


async def write_logs(store, logs):
    for table_id, texts in logs.items():
        first, *rest = rows = [text.encode() for text in texts]
        await store.create(table_id, first, 0)
        table = fold(map(to_entry, rows))
        await store.append(table_id, START.after([first]), rest, due_time(table, table.at), mark=True)
    await store.close()


def keys_in_redis(logs, work):
    """As the commands that make each key again, without its prefix. A dump would need a Redis as new as this one."""
    server = RedisServer(work).start()
    try:
        asyncio.run(write_logs(RedisStore(server.url, "nertz"), logs))
        with Redis.from_url(server.url, decode_responses=True) as redis:
            return [command_for(redis, key) for key in sorted(redis.keys())]
    finally:
        server.kill()


def command_for(redis, key):
    name = key.removeprefix("nertz:")
    match redis.type(key):
        case "list":
            return ["RPUSH", name, *redis.lrange(key, 0, -1)]
        case "hash":
            return ["HSET", name, *(part for pair in redis.hgetall(key).items() for part in pair)]
        case "zset":
            members = redis.zrange(key, 0, -1, withscores=True)
            return ["ZADD", name, *(part for member, score in members for part in (score, member))]
    raise NotImplementedError(key)


if __name__ == "__main__":
    folder = RELEASES / version("nertz").removesuffix(".0")
    if folder.exists():
        sys.exit(f"{folder} exists, and a release's files never change. Raise the version first.")
    with tempfile.TemporaryDirectory() as work:
        make(folder, Path(work))
    print(f"Wrote {folder}.")
