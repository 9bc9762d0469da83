"""The tables that are already playing, in a process of their own so that the crowd cannot delay their clock.

For each line on standard input it prints its figures since the last.
"""

import asyncio
import json
import random
import sys
import time
from collections import Counter

from websockets import ConnectionClosed

from tests.harness.player import Player

delays_ms: list[float] = []
faults: Counter[str] = Counter()


async def play(player: Player, table: str) -> None:
    """Two moves a second. A move's delay runs until its answer, which the other seats get at the same moment."""
    async with player.at(table) as tab:
        while True:
            await asyncio.sleep(random.uniform(0.25, 0.75))
            if tab.table["phase"] == "scores":
                await tab.send("ready")
            elif tab.table["phase"] == "playing":
                sent = time.perf_counter()
                answer = await tab.move(**tab.choose())
                delays_ms.append((time.perf_counter() - sent) * 1000)
                faults["busy"] += answer.get("reason") == "busy"


async def keep_playing(player: Player, table: str) -> None:
    while True:
        try:
            await play(player, table)
        except (ConnectionClosed, OSError):
            faults["dropped"] += 1
            await asyncio.sleep(1)


async def main(url: str, tables: str) -> None:
    seats = [
        asyncio.create_task(keep_playing(Player(url, session=session), f"/t/{table['id']}/"))
        for table in json.loads(tables)
        for session in table["sessions"]
    ]
    while await asyncio.to_thread(sys.stdin.readline):
        p99 = sorted(delays_ms)[len(delays_ms) * 99 // 100] if delays_ms else None
        figures = {"moves": len(delays_ms), "p99_ms": p99 and round(p99), "busy": 0, "dropped": 0} | faults
        print(json.dumps(figures), flush=True)
        delays_ms.clear()
        faults.clear()
    for seat in seats:
        seat.cancel()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
