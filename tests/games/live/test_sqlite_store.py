"""What the standalone log does about the disk."""

import asyncio
import threading

import pytest
from channels.layers import InMemoryChannelLayer

from games.live.entries import Go
from games.live.sqlite_store import SqliteStore
from games.live.store import NEVER, to_row
from games.services import runtime

FULL, NORMAL = 2, 1


@pytest.mark.parametrize(("skipped", "level"), [(False, FULL), (True, NORMAL)])
async def test_a_commit_waits_for_the_disk_unless_the_operator_says_otherwise(settings, monkeypatch, skipped, level):
    monkeypatch.setattr(runtime, "_current", None)
    if skipped:
        settings.FSYNC_MOVES = False
    store = runtime.hub().store
    assert await store._transact(lambda: store._column("PRAGMA synchronous")) == [level]
    await store.close()


async def test_writes_that_wait_behind_a_slow_one_share_a_commit_even_if_one_caller_gives_up(tmp_path):
    store, statements, disk = SqliteStore(tmp_path / "log", InMemoryChannelLayer()), [], threading.Event()
    await store._transact(lambda: store._db.set_trace_callback(statements.append))
    store._writer.submit(disk.wait)
    tables = [f"t{number}" for number in range(20)]
    impatient, *writes = [asyncio.create_task(store.create(table, to_row(Go(0)), NEVER)) for table in tables]
    await asyncio.sleep(0)
    impatient.cancel()
    await asyncio.wait([impatient])
    disk.set()
    await asyncio.gather(*writes)
    assert statements.count("COMMIT") == 1
    assert await store.gone(tables) == ["t0"]
    await store.close()
