"""Parts of a full site die under a match in play."""

import asyncio
import os
import resource
import shutil
import time
from contextlib import asynccontextmanager

import psycopg
import pytest
import redis.asyncio as redis

from games.engine.record import read_record
from games.live.protocol import CloseCode
from tests.faults.live_match import live_match
from tests.harness.player import match_page
from tests.harness.services import PostgresCluster, RedisServer
from tests.harness.waiting import eventually, wait_until

RESUME_SECONDS = 5
WAITING_FOR_A_LOCK = "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = 'games_participant'::regclass"


@pytest.fixture
def own_redis(tmp_path):
    server = RedisServer(tmp_path).start()
    yield server
    server.kill()


@pytest.fixture
def fragile(new_site, own_redis):
    return new_site("full", env={"REDIS_URL": own_redis.url}).start(web=2)


async def healthy(match, part="store"):
    def answers():
        try:
            return all(f'"{part}": true' in person.player.get("/healthz") for person in match.people)
        except OSError:
            return False

    await asyncio.to_thread(wait_until, answers, 60)


async def kill_redis(match, server):
    server.kill()
    await eventually(lambda: any(frame.get("reason") == "busy" for frame in match.ann.frames))
    server.start()


@asynccontextmanager
async def archive_held_up(site):
    """Inside, an archiving that has stored its round waits to store the players."""
    with psycopg.connect(site.env["DATABASE_URL"]) as database:
        database.execute("LOCK games_participant IN EXCLUSIVE MODE")
        yield lambda: database.execute(WAITING_FOR_A_LOCK).fetchone()


async def test_a_match_outlives_redis_a_web_process_and_a_worker_in_mid_archive(fragile, own_redis):
    async with live_match(fragile) as match, live_match(fragile, paired=True) as with_a_pair:
        await kill_redis(match, own_redis)
        await asyncio.gather(match.flowing(), with_a_pair.flowing())
        async with archive_held_up(fragile) as is_waiting:
            await match.end_round()
            await eventually(is_waiting)
            fragile.servers[0].kill_child("worker")
            fragile.servers[1].kill_child("web")
        await asyncio.gather(match.flowing(), with_a_pair.flowing())
        assert len(match.bob.tabs) > 1 and len(with_a_pair.people[2].tabs) > 1
        assert await asyncio.gather(match.finish(), with_a_pair.finish()) == [set(), set()]


@pytest.mark.drill
async def test_play_resumes_within_five_seconds_of_each_parts_return(fragile, own_redis):
    seconds = {}
    async with live_match(fragile) as match:
        await kill_redis(match, own_redis)
        seconds["redis"] = await match.flowing()

        fragile.servers[1].kill_child("web")
        await healthy(match)
        seconds["web"] = await match.flowing()

        before = set(fragile.servers[0].children)
        fragile.servers[0].kill_child("worker")
        # On a quick machine its successor is up before the health check has missed it.
        await eventually(lambda: set(fragile.servers[0].children) - before)
        await healthy(match, "bot_host")
        seconds["worker"] = await match.flowing()
        assert not await match.finish()
    print(seconds)
    assert max(seconds.values()) < RESUME_SECONDS, seconds


@pytest.mark.drill
@pytest.mark.parametrize("paired", [False, True])
async def test_a_rolling_restart_loses_nothing(fragile, paired):
    async with live_match(fragile, paired) as match:
        for server in fragile.servers:
            assert await asyncio.to_thread(server.stop) == 0
            server.launch()
            await asyncio.to_thread(server.wait_for_address)
            await match.flowing()
        assert not await match.finish()


@pytest.mark.drill
async def test_when_redis_loses_the_tail_of_a_log_the_match_goes_on_from_the_rest(fragile, own_redis):
    async with live_match(fragile) as match:
        [journal] = own_redis.folder.rglob("*incr.aof")
        kept = journal.stat().st_size
        for _ in range(5):
            await match.flowing()
        own_redis.kill()
        os.truncate(journal, kept)
        own_redis.start()

        await eventually(lambda: all({"type": "news", "topic": "rewound"} in person.frames for person in match.people))
        await match.flowing()
        assert await match.finish()


@pytest.mark.drill
async def test_when_redis_loses_everything_the_match_closes_with_its_archived_rounds(fragile, own_redis):
    async with live_match(fragile) as match:
        await match.end_round()
        await eventually(lambda: {"type": "news", "topic": "result"} in match.ann.frames)
        await match.flowing()
        tabs = [person.tab for person in match.people]
        own_redis.kill()
        shutil.rmtree(own_redis.folder / "appendonlydir")
        own_redis.start()

        await eventually(lambda: all(tab.reader.done() for tab in tabs))
        assert [tab.socket.close_code for tab in tabs] == [CloseCode.GONE] * 2
        path, page = match.ann.player.request(match.table)
        assert path == match_page(match.table)
        assert "the server lost the match" in page
        assert len(read_record(match.ann.player.record(match.table)).rounds) == 1
        assert not any(await match.rated_matches())


@pytest.mark.drill
async def test_lost_and_repeated_channel_layer_messages_change_nothing(fragile, own_redis):
    async with live_match(fragile) as match, redis.from_url(own_redis.url) as client:
        async with client.pubsub(ignore_subscribe_messages=True) as listener:
            await listener.psubscribe("*")
            await match.flowing()
            await match.flowing()
            heard = [message for _ in range(50) if (message := await listener.get_message(timeout=0.1))]
        assert heard
        for message in heard + heard[::-1]:
            await client.publish(message["channel"], message["data"])
        await match.flowing()

        for _ in range(5):
            await client.client_kill_filter(_type="pubsub")
            await match.flowing()
        assert not await match.finish()


@pytest.mark.drill
@pytest.mark.timeout(300)
async def test_tables_play_on_through_a_minute_without_postgresql_and_archiving_catches_up(new_site, request):
    cluster = PostgresCluster().start()
    request.addfinalizer(cluster.remove)
    site = new_site("full", env={"DATABASE_URL": cluster.create_database()}).start(web=2)
    async with live_match(site) as match:
        cluster.stop()
        back_at = time.monotonic() + 60
        await match.end_round()
        await match.flowing()
        while time.monotonic() < back_at:
            assert await match.flowing() < RESUME_SECONDS
        cluster.start()
        await healthy(match, "database")
        assert not await match.finish()
        assert [len(person.tabs) for person in match.people] == [1, 1]


@pytest.mark.drill
async def test_while_a_standalone_sites_disk_is_full_moves_are_refused_and_none_is_lost(new_site):
    site = new_site().start()
    async with live_match(site) as match:
        # Every write fails, as on a full disk, which a test could not make without being root.
        server = site.servers[0].process.pid
        before = resource.prlimit(server, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
        await eventually(lambda: sum(frame.get("reason") == "busy" for frame in match.ann.frames) > 20)
        resource.prlimit(server, resource.RLIMIT_FSIZE, before)
        assert await match.flowing() < RESUME_SECONDS
        assert not await match.finish()
