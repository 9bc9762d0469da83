"""The servers that are compared, each with its Redis on one core, and the load on another. Needs Linux."""

import json
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.harness.services import PostgresCluster, RedisServer, free_port, is_listening
from tests.harness.site import Site, processes
from tests.harness.waiting import wait_until

ROOT = Path(__file__).resolve().parent.parent
YARDSTICK = ROOT / "bench" / "yardstick"
CORES = sorted(os.sched_getaffinity(0))
SERVER_CORE, LOAD_CORE = CORES[0], CORES[-1]
OURS = {"nertz": [], "nertz-uvicorn": ["--server", "uvicorn"]}

Figures = dict[str, Any]


@dataclass
class Server:
    client: str
    port: int
    parts: dict[str, int]  # the first process of each
    redis: RedisServer
    site: Site | None = None

    def pids(self) -> dict[str, list[int]]:
        return {part: family(pid) for part, pid in self.parts.items()}

    def open_tables(self, count: int, seats: int, **options: Any) -> list[Figures]:
        assert self.site
        call = f"open_tables({count}, {seats}, **{options!r})"
        return json.loads(
            self.site.shell(f"import json; from bench.seed import open_tables; print(json.dumps({call}))")
        )

    def load(self, tables: int, seconds: int, seats: int = 4, pace_ms: int = 500, **options: Any) -> Figures:
        plan = {"client": self.client, "port": self.port, "tables": tables, "seats": seats, "seconds": seconds}
        plan |= {"pace_ms": pace_ms, "per_seat": options.get("per_seat", 1)}
        logins = self.open_tables(tables, seats, **options) if self.site else None
        finished = subprocess.run(
            ["taskset", "-c", str(LOAD_CORE), "node", "load.cjs"],
            input=json.dumps(plan | {"pids": self.pids(), "logins": logins}),
            stdout=subprocess.PIPE,
            text=True,
            cwd=YARDSTICK,
            timeout=seconds + 180,
            check=True,
        )
        return json.loads(finished.stdout)


def family(pid: int) -> list[int]:
    parents = {child: parent for child, (parent, _) in processes().items()}
    members = [pid]
    for member in members:
        members += [child for child, parent in parents.items() if parent == member]
    return members


def cpu_s(pids: list[int]) -> float:
    """Of these processes, and of their children that have ended."""
    ticks = 0
    for pid in pids:
        with suppress(FileNotFoundError, ProcessLookupError):
            ticks += sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def allow_many_files() -> None:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))


@contextmanager
def running(name: str) -> Iterator[Server]:
    """A fresh server: nertz, nertz-uvicorn, relay, textbook, boardgameio or colyseus."""
    allow_many_files()
    with ExitStack() as stack:
        os.sched_setaffinity(0, {SERVER_CORE})  # which whatever we start inherits
        stack.callback(os.sched_setaffinity, 0, CORES)
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="nertz-bench-")))
        redis = RedisServer(folder).start()
        stack.callback(redis.kill)
        yield (_ours if name in OURS else _reference)(name, folder, redis, stack)


def _ours(name: str, folder: Path, redis: RedisServer, stack: ExitStack) -> Server:
    postgres = PostgresCluster().start()
    stack.callback(postgres.remove)
    site = Site(folder, {"REDIS_URL": redis.url, "DATABASE_URL": postgres.create_database(), "PYTHONPATH": str(ROOT)})
    stack.callback(site.kill)
    supervisor = site.add_server("--web", "1", "--workers", "1", *OURS[name])
    site.wait()
    roles = {role: pid for pid, role in supervisor.children.items()}
    parts = roles | {"redis": redis.process.pid, "postgres": postgres.process.pid}
    return Server("nertz", supervisor.port, parts, redis, site)


def _reference(name: str, folder: Path, redis: RedisServer, stack: ExitStack) -> Server:
    port, on_daphne = free_port(), name in ("relay", "textbook")
    daphne = [sys.executable, "-m", "daphne", "-v0", "-b", "127.0.0.1", "-p", str(port), f"{name}:app"]
    log = stack.enter_context((folder / "server.log").open("w"))
    process = subprocess.Popen(
        daphne if on_daphne else ["node", "peers.cjs", name, str(port)],
        cwd=YARDSTICK,
        env=os.environ | {"REDIS_URL": redis.url},
        stdout=log,
        stderr=log,
    )
    stack.callback(process.wait)
    stack.callback(process.kill)
    wait_until(lambda: is_listening(port), what=f"{name} to listen")
    return Server("websocket" if on_daphne else name, port, {"web": process.pid, "redis": redis.process.pid}, redis)
