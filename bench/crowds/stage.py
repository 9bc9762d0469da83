"""A site as `nertz serve` starts it, with tables already playing, for crowds to come to. Needs Linux."""

import asyncio
import itertools
import json
import re
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from subprocess import PIPE

from bench.crowds.browser import Browser
from bench.servers import ROOT, Figures, cpu_s, family
from tests.harness.services import PostgresCluster, RedisServer
from tests.harness.site import Site

PASSWORD = "only for this run"
PREPARE = f"import json; from bench.crowds.seed import prepare; print(json.dumps(prepare({PASSWORD!r})))"


class Stage:
    def __init__(self, site: Site, services: list[int], made: Figures, players: asyncio.subprocess.Process) -> None:
        self.site, self.made, self._players = site, made, players
        self._site_pids = family(site.servers[0].process.pid)
        self._services = services
        self._browsers: list[Browser] = []
        self._addresses = (f"127.0.0.{number}" for number in itertools.count(2))

    def visitors(self, count: int) -> list[Browser]:
        """People who have never been here, all at one address."""
        address = next(self._addresses)
        return [self._browser(address) for _ in range(count)]

    def logged_in(self, sessions: list[str]) -> list[Browser]:
        address = next(self._addresses)
        return [self._browser(address, {self.made["cookie"]: session}) for session in sessions]

    def members(self, count: int) -> list[Browser]:
        return self.logged_in([member["session"] for member in self.made["members"][:count]])

    async def clear(self) -> None:
        """Sends the crowd home."""
        browsers, self._browsers = self._browsers, []
        await asyncio.gather(*(browser.close() for browser in browsers))

    async def tables(self) -> Figures:
        """How the tables that are playing have fared since this was last asked."""
        assert self._players.stdin and self._players.stdout
        self._players.stdin.write(b"\n")
        return json.loads(await self._players.stdout.readline())

    def cpu_s(self) -> float:
        """Of the site's processes, Redis and PostgreSQL."""
        return cpu_s([*self._site_pids, *(pid for service in self._services for pid in family(service))])

    def peak_mb(self) -> float:
        """The site's most memory since this was last asked."""
        peak_kb = 0
        for process in (Path(f"/proc/{pid}") for pid in self._site_pids):
            peak_kb += int(re.findall(r"VmHWM:\s+(\d+)", (process / "status").read_text())[0])
            (process / "clear_refs").write_text("5")
        return peak_kb / 1024

    def _browser(self, address: str, cookies: dict[str, str] | None = None) -> Browser:
        self._browsers.append(Browser(self.site.url, address, cookies))
        return self._browsers[-1]


@asynccontextmanager
async def staged(mode: str) -> AsyncIterator[Stage]:
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="nertz-bench-")))
        env, services = {"PYTHONPATH": str(ROOT), "NERTZ_LOG_LEVEL": "INFO"}, []
        if mode == "full":
            stack.callback((redis := RedisServer(folder, "--appendfsync", "always").start()).kill)
            stack.callback((postgres := PostgresCluster().start()).remove)
            env |= {"REDIS_URL": redis.url, "DATABASE_URL": postgres.create_database()}
            services = [redis.process.pid, postgres.process.pid]
        site = Site(folder, env)
        stack.callback(site.kill)
        site.command("migrate")
        made = json.loads(site.shell(PREPARE))
        site.add_server()
        site.wait()
        command = [sys.executable, "-m", "bench.crowds.playing", site.url, json.dumps(made["playing"])]
        players = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, cwd=ROOT)
        stack.push_async_callback(players.wait)
        stack.callback(players.kill)
        stage = Stage(site, services, made, players)
        stack.push_async_callback(stage.clear)
        while (await stage.tables())["moves"] < len(made["playing"]) * 4:  # noqa: ASYNC110
            await asyncio.sleep(1)
        yield stage
