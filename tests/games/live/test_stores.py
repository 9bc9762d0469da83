"""The contract that both log stores keep."""

import asyncio
import time
from contextlib import ExitStack

import pytest
from channels.layers import InMemoryChannelLayer

from games.live.entries import Go
from games.live.groups import listening
from games.live.redis_store import RedisStore
from games.live.sqlite_store import SqliteStore
from games.live.store import NEVER, START, Missed, StoreUnavailable, group_of, rows_message, to_row
from tests.harness.services import RedisServer

A, B, C, D = (to_row(Go(at)) for at in range(4))
LATER = 2**50


def head(*rows):
    return START.after(rows)


async def until(read, expected):
    async with asyncio.timeout(20):
        while await read() != expected:  # noqa: ASYNC110
            await asyncio.sleep(0.02)


@pytest.fixture(autouse=True)
async def table(store):
    await store.create("t", A, LATER)


async def test_an_append_at_the_head_is_taken_whole(store):
    assert await store.append("t", head(A), [B, C], None, False) is None
    assert await store.read("t") == [A, B, C]


async def test_an_append_behind_the_head_gets_what_it_missed_and_changes_nothing(store):
    await store.append("t", head(A), [B, C], None, False)
    assert await store.append("t", head(A), [D], 0, True) == Missed([B, C], whole=False)
    assert (await store.read("t"), await store.marked(), await store.lease("h", [], 9)) == ([A, B, C], [], set())


async def test_of_many_appends_at_one_head_exactly_one_is_taken(store):
    rows = [to_row(Go(at)) for at in range(20)]
    answers = await asyncio.gather(*(store.append("t", head(A), [row], None, False) for row in rows))
    assert answers.count(None) == 1
    assert await store.read("t") == [A, rows[answers.index(None)]]


async def test_a_log_that_lost_its_tail_and_grew_back_is_not_mistaken_for_the_old_one(backend, store):
    await store.append("t", head(A), [B], None, False)
    await backend.cut("t", 1)
    assert await store.append("t", head(A, B), [D], None, False) == Missed([A], whole=True)
    await store.append("t", head(A), [C], None, False)
    assert await store.append("t", head(A, B), [D], None, False) == Missed([A, C], whole=True)
    assert (await store.poll("t", head(A, B), None, [])).missed == Missed([A, C], whole=True)


async def test_an_append_never_starts_a_log(store):
    assert await store.append("lost", START, [A], 0, True) == Missed([], whole=True)
    assert await store.gone(["t", "lost"]) == ["lost"]


async def test_an_append_is_published_to_the_rest_of_the_tables_group(backend, store):
    ours, theirs = asyncio.Queue(), asyncio.Queue()
    group = [group_of("t")]
    async with listening(backend.layer, group, ours.put), listening(backend.new_layer(), group, theirs.put):
        while ours.empty() or theirs.empty():  # the Redis layer does not wait for its subscriptions
            await backend.layer.group_send(*group, {"type": "ping"})
            await asyncio.sleep(0.01)
        await store.append("t", head(A), [B, C], None, False)
        while (message := await theirs.get())["type"] == "ping":
            pass
    assert message == rows_message(head(A), [B, C])


async def test_a_poll_tells_the_time_and_who_is_present(store):
    await store.poll("t", head(A), None, ["ann"])
    pulse = await store.poll("t", head(A), None, ["ben"])
    assert pulse == (None, {"ann", "ben"}, False)
    assert (await store.poll("other", START, None, [])).present == set()
    assert store.now() == pytest.approx(time.time() * 1000, abs=5000)


async def test_a_due_table_has_one_host_until_that_stops_renewing(store):
    assert (await store.has_host(), await store.lease("one", [], 9), await store.has_host()) == (False, set(), True)
    await store.poll("t", head(A), 0, [])
    assert await store.lease("one", [], 0) == set()
    assert await store.lease("one", [], 9) == await store.lease("one", ["t"], 0) == {"t"}
    assert await store.lease("two", [], 9) == set()
    assert (await store.poll("t", head(A), None, [])).hosted
    await until(lambda: store.lease("two", [], 9), {"t"})
    assert await store.lease("one", ["t"], 9) == set()


async def test_a_finished_table_is_never_due(store):
    await store.append("t", head(A), [B], 0, False)
    await store.append("t", head(A, B), [C], NEVER, False)
    assert await store.lease("one", [], 9) == set()


async def test_a_mark_stays_until_all_that_it_marks_is_archived(store):
    await store.append("t", head(A), [B], None, True)
    await store.append("t", head(A, B), [C], None, True)
    await store.unmark("t", 2)
    assert await store.marked() == ["t"]
    await store.unmark("t", 3)
    assert (await store.marked(), await store.gone(["t"])) == ([], [])


async def test_an_archived_log_expires(store):
    await store.unmark("t", 1, expire_ms=0)
    await store.marked()
    assert (await store.gone(["t"]), await store.read("t")) == (["t"], [])


async def test_a_store_that_cannot_be_reached_says_so(store, tmp_path, caplog):
    if isinstance(store, SqliteStore):
        broken = SqliteStore(tmp_path / "no folder" / "tables.sqlite3", InMemoryChannelLayer())
    else:
        broken = RedisStore(f"unix://{tmp_path}/no.sock", "test")
    with pytest.raises(StoreUnavailable):
        await broken.read("t")
    with pytest.raises(StoreUnavailable):
        await broken.check()
    assert ["Moves cannot be saved" in message for message in caplog.messages] == [True]


async def test_a_store_that_can_be_read_but_not_written_fails_its_check(store, tmp_path):
    await store.check()
    with ExitStack() as stack:
        if isinstance(store, SqliteStore):
            await store._transact(lambda: store._db.execute("PRAGMA query_only = ON").fetchall())
            full = store
        else:
            server = stack.enter_context(RedisServer(tmp_path, "--maxmemory", 1))
            full = RedisStore(server.url, "test")
        assert await full.gone(["lost"]) == ["lost"]
        with pytest.raises(StoreUnavailable, match=r"readonly|maxmemory"):
            await full.check()
        if full is not store:
            await full.close()
