"""What `RedisPipe` saves, and what waiting for the disk costs. The two sides of each play at the same time."""

import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from bench.servers import CORES, ROOT, SERVER_CORE, Figures, Server
from games.live.redis_store import PRELUDE, SCRIPTS
from tests.harness.services import RedisServer
from tests.harness.site import Site

TABLES = 15
SECONDS = 20


class Side(NamedTuple):
    env: dict[str, str]
    appendfsync: str | None  # None is standalone


def redis_pipe() -> Figures:
    stock = {"DJANGO_SETTINGS_MODULE": "bench.stock_redis"}
    return side_by_side(pipe=Side({}, "always"), stock=Side(stock, "always"))


def disk() -> Figures:
    return {
        "standalone": side_by_side(fsync=Side({}, None), skipped=Side({"NERTZ_SKIP_FSYNC": "1"}, None)),
        "redis": side_by_side(always=Side({}, "always"), everysec=Side({}, "everysec")),
    }


def side_by_side(**sides: Side) -> Figures:
    with ExitStack() as stack, ThreadPoolExecutor(len(sides)) as threads:
        os.sched_setaffinity(0, {SERVER_CORE})  # which whatever we start inherits
        stack.callback(os.sched_setaffinity, 0, CORES)
        servers = [start(side, stack) for side in sides.values()]
        runs = threads.map(lambda server: server.load(TABLES, SECONDS), servers)
        shown = "cpu_us_per_move", "cpu_us_by_part", "p50_ms", "p99_ms", "delivered"
        return {name: {key: run[key] for key in shown} for name, run in zip(sides, runs, strict=True)}


def start(side: Side, stack: ExitStack) -> Server:
    """One web process. No round ends within the run, so it needs no worker."""
    # Not in /tmp, which may be in memory.
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="nertz-bench-", dir="/var/tmp")))
    env, parts = {"PYTHONPATH": str(ROOT), **side.env}, {}
    redis = RedisServer(folder, "--appendfsync", side.appendfsync)
    if side.appendfsync:
        stack.enter_context(redis)
        for script in SCRIPTS.values():  # the stock client words NOSCRIPT differently
            redis.call("SCRIPT", "LOAD", PRELUDE + script)
        env["REDIS_URL"], parts["redis"] = redis.url, redis.process.pid
    site = Site(folder, env)
    stack.callback(site.kill)
    [server] = site.start(workers=0).servers
    return Server("nertz", server.port, parts | {"web": server.process.pid}, redis, site)
