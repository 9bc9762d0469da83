import asyncio
from contextlib import ExitStack

from bench.crowds.browser import Browser
from bench.servers import Figures, Server, cpu_s
from bench.storage import Side, side_by_side, start

STOCK = {"DJANGO_SETTINGS_MODULE": "bench.stock.settings"}
VISITORS = 30


def socket() -> Figures:
    return side_by_side(ours=Side({}, "everysec"), stock=Side(STOCK, "everysec"))


def static_files() -> Figures:
    """The CPU and the bytes that the files of a table's page take, for one new visitor."""
    with ExitStack() as stack:
        return {
            name: asyncio.run(_load_files(start(Side(env, None), stack)))
            for name, env in {"ours": {}, "stock": STOCK}.items()
        }


async def _load_files(server: Server) -> Figures:
    [table] = server.open_tables(1, seats=2)
    first, *visitors = [Browser(f"http://127.0.0.1:{server.port}", "127.0.0.1") for _ in range(1 + VISITORS)]
    for visitor in (first, *visitors):
        await visitor.get(f"/t/{table['id']}/")
    await first.load_files()
    before = cpu_s(server.pids()["web"])
    for visitor in visitors:
        await visitor.load_files()
    cpu_ms = (cpu_s(server.pids()["web"]) - before) / VISITORS * 1000
    for visitor in (first, *visitors):
        await visitor.close()
    return {"files": len(first.files), "kb": sum(first.files.values()) // 1024, "cpu_ms": round(cpu_ms)}
