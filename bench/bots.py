"""How well one worker keeps many bots on schedule, quiet and with a backlog of archiving."""

import argparse
import asyncio
import json
import math
import sys
import tempfile
from asyncio.subprocess import PIPE, Process
from pathlib import Path
from typing import Any

from bench.attended import attended_tables
from games.bots.profile import Profile
from tests.harness.services import RedisServer
from tests.harness.site import Site
from tests.harness.waiting import eventually

SEATS, SECONDS, LEVEL = 400, 20, 6
BOTS_A_TABLE = 3  # as at Play now
TASKS_A_SECOND = 100  # more than a worker gets through


def measure(seats: int = SEATS, seconds: float = SECONDS) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        redis = RedisServer(Path(folder)).start()
        try:
            site = Site(Path(folder), {"REDIS_URL": redis.url})
            site.command("migrate")
            return asyncio.run(_measure(site.env, math.ceil(seats / BOTS_A_TABLE), seconds))
        finally:
            redis.kill()


async def _measure(env: dict[str, str], table_count: int, seconds: float) -> dict[str, Any]:
    command = (sys.executable, "-m", "bench.timed_worker")
    worker = await asyncio.create_subprocess_exec(
        *command, stdin=PIPE, stdout=PIPE, env=env, cwd=Path(__file__).parents[1]
    )
    try:
        async with attended_tables(env) as tables:
            match = await tables.store_a_match()
            watchers = [await tables.open([Profile(LEVEL)] * BOTS_A_TABLE, str(seed)) for seed in range(table_count)]
            await eventually(lambda: all(all(each.replica.table.actions[1:] or [0]) for each in watchers), 120)
            quiet = await _figures(worker, seconds)
            await asyncio.to_thread(tables.queue_archiving, match, round(seconds * TASKS_A_SECOND))
            busy = await _figures(worker, seconds)
    finally:
        worker.kill()
        await worker.wait()
    backlog = {name: figure for name, figure in busy.items() if not name.endswith("_us")}
    return {"seats": table_count * BOTS_A_TABLE, "seconds": seconds, **quiet, "with_backlog": backlog}


async def _figures(worker: Process, seconds: float) -> dict[str, float]:
    assert worker.stdin and worker.stdout
    for wait in (0, seconds):  # the first reading only resets the stopwatch
        await asyncio.sleep(wait)
        worker.stdin.write(b"\n")
        line = await worker.stdout.readline()
    return json.loads(line)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seats", type=int, default=SEATS)
    parser.add_argument("--seconds", type=float, default=SECONDS, help="of each of the two measurements")
    print(json.dumps(measure(**vars(parser.parse_args()))))
