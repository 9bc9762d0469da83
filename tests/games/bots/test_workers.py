"""Bots on real Celery workers."""

import asyncio
import signal
import subprocess
import sys
from itertools import pairwise

import pytest
import redis

from bench.attended import attended_tables
from games.bots.profile import Profile
from games.live import deadlines, room
from games.live import entries as e
from games.live.store import to_entry
from tests.games.live.tables import HOPELESS
from tests.harness.waiting import eventually

TAKEOVER_MS = 5000
BOTS = [Profile(6, pace_ms=400, reaction_ms=100)] * 2
SHORTEST_GAP_MS = 100  # that such a bot ever leaves between two moves
ENDLESS = ((HOPELESS,) * 3,)
BROKEN_WORKER = """
from games.bots.bot import Bot
from nertz_site.cli import run

act = Bot.act
Bot.act = lambda bot, t: 1 / 0 if bot.seed.startswith("broken") else act(bot, t)
run(["nertz", "worker"])
"""


@pytest.fixture
def site_on_redis(new_site, redis_url, monkeypatch):
    monkeypatch.setattr(deadlines, "COUNTDOWN_MS", 0)
    monkeypatch.setattr(room, "BEAT_MS", 300)
    return new_site(env={"REDIS_URL": redis_url})


@pytest.fixture
def keys(redis_url):
    with redis.Redis.from_url(redis_url) as client:
        yield client


@pytest.fixture
def start_worker(site_on_redis):
    site, workers = site_on_redis, []

    def start_worker(*command):
        with (site.folder / "workers.log").open("a") as log:
            command = command or (*site.nertz, "worker")
            workers.append(subprocess.Popen(command, env=site.env, cwd=site.folder, stdout=log, stderr=log))
        return workers[-1]

    yield start_worker
    for worker in workers:
        worker.kill()
        worker.wait()


async def all_move(watchers, times=1):
    def counts():
        return [count for watcher in watchers for count in watcher.replica.table.actions[1:] or [0] * len(BOTS)]

    before = counts()
    await eventually(lambda: all(now >= then + times for now, then in zip(counts(), before, strict=True)), 60)


async def times_of_moves(tables, watchers):
    """For each bot, by the log."""
    logs = [list(map(to_entry, await tables.hub.store.read(watcher.replica.id))) for watcher in watchers]
    moves = [[entry for entry in log if isinstance(entry, e.Moved)] for log in logs]
    return [[move.at for move in table if move.seat == seat] for table in moves for seat in (1, 2)]


async def test_workers_share_the_bots_take_over_from_each_other_and_resume_them(site_on_redis, start_worker, keys):
    def host_of(watcher):
        return keys.get(f"{site_on_redis.env['NERTZ_REDIS_PREFIX']}:lease:{watcher.replica.id}")

    async with attended_tables(site_on_redis.env) as tables:
        watchers = [await tables.open(BOTS, "seed", ENDLESS)]
        await eventually(lambda: watchers[0].bots_paused, what="word that no worker is alive")

        first = start_worker()
        await all_move(watchers)
        await eventually(lambda: not watchers[0].bots_paused)

        # A frozen worker loses its tables, and on waking goes on from where it stopped.
        first_host, second = host_of(watchers[0]), start_worker()
        first.send_signal(signal.SIGSTOP)
        await eventually(lambda: host_of(watchers[0]) not in (None, first_host), 60)
        first.send_signal(signal.SIGCONT)
        while first_host not in map(host_of, watchers):
            assert len(watchers) < 100, "the first worker takes no share"
            watchers.append(await tables.open(BOTS, "seed", ENDLESS))
            await eventually(lambda: host_of(watchers[-1]))
        await all_move(watchers)

        second.kill()
        killed_at = tables.hub.store.now()
        await eventually(lambda: set(map(host_of, watchers)) == {first_host})
        await all_move(watchers)
        for times in await times_of_moves(tables, watchers):
            assert max(b - a for a, b in pairwise(times) if b > killed_at) < TAKEOVER_MS
            assert min(b - a for a, b in pairwise(times)) >= SHORTEST_GAP_MS

        first.kill()
        await eventually(lambda: all(watcher.bots_paused for watcher in watchers))


async def test_neither_a_broken_bot_nor_a_backlog_of_archiving_stops_other_tables(site_on_redis, start_worker, keys):
    log = site_on_redis.folder / "workers.log"
    start_worker(sys.executable, "-c", BROKEN_WORKER)
    async with attended_tables(site_on_redis.env) as tables:
        match = await tables.store_a_match()
        await tables.open(BOTS, "broken", ENDLESS)
        sound = [await tables.open(BOTS, "seed", ENDLESS)]
        await eventually(lambda: "ZeroDivisionError" in log.read_text(), 60)
        await all_move(sound, times=3)

        await asyncio.to_thread(tables.queue_archiving, match, 500)
        waiting = keys.llen(tables.task_queue)
        await all_move(sound, times=5)
        await eventually(lambda: keys.llen(tables.task_queue) < waiting)
        assert keys.llen(tables.task_queue) > 0
