"""What a table costs in memory, and whether that comes back."""

import asyncio
import sys
import time
from pathlib import Path

from redis import Redis

from bench.servers import Figures, Server, running
from tests.harness.player import Player, Tab
from tests.harness.waiting import wait_until

FEW, MANY = 15, 150
VISITS, AT_ONCE = 1000, 100


def per_table() -> dict[int, int]:
    """The web process's growth in KB a table, from a level at which it has already served some."""
    costs = {}
    for tables in FEW, MANY:
        with running("nertz") as server:
            server.load(2, 1)
            before = resident_kb(server.parts["web"])
            costs[tables] = (server.load(tables, 8)["resident_kb"]["web"] - before) // tables
    return costs


def after_many_tables() -> dict[str, Figures]:
    """Levels in KB, after a first few hundred tables have warmed everything up and after a thousand more."""
    with running("nertz") as server:
        return {"before": _come_and_go(server, 2 * AT_ONCE), "after": _come_and_go(server, VISITS)}


def resident_kb(pid: int) -> int:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * 4


async def _has_left(tab: Tab) -> bool:
    def is_gone() -> bool:
        return bool(tab.table["seats"][tab.seat]["left"] or tab.table["phase"] == "finished")

    number = await tab.send("leave")
    await tab.until(lambda: is_gone() or any(f.get("reason") == "busy" and f["n"] == number for f in tab.frames))
    return is_gone()


def _come_and_go(server: Server, tables: int) -> Figures:
    async def visit(table: str, session: str) -> None:
        async with Player(f"http://127.0.0.1:{server.port}", session=session).at(f"/t/{table}/") as tab:
            await tab.send("ready")
            await tab.phase("playing", "finished")
            await tab.send("flip")
            while not await _has_left(tab):
                print("A command was refused as busy, and is sent again.", file=sys.stderr)

    async def visit_all(logins: list[Figures]) -> None:
        await asyncio.gather(*(visit(table["id"], session) for table in logins for session in table["sessions"]))

    for _ in range(tables // AT_ONCE):
        # Ranked, because such a table closes as soon as all have left, and is then archived.
        asyncio.run(visit_all(server.open_tables(AT_ONCE, 2, kind="ranked")))
    with Redis.from_url(server.redis.url) as redis:
        wait_until(lambda: all(redis.pttl(key) != -1 for key in redis.keys("*:log:*")), 120, "the archiving")
        # Instead of waiting half an hour: only keys that are set to expire are hurried along.
        for key in redis.keys("*"):
            redis.pexpire(key, 1, xx=True)
        time.sleep(3)
        levels = {"redis": redis.info("memory")["used_memory"] // 1024, "redis_keys": len(redis.keys("*"))}
    return levels | {part: resident_kb(server.parts[part]) for part in ("web", "worker")}
