"""The delay of moves while twenty clients log in and page through leaderboards, on a web process of their own."""

import itertools
import os
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from bench.servers import LOAD_CORE, Figures, family, running
from bench.tables import TABLES, measure
from tests.harness.player import Player

CLIENTS, PAGES_A_LOGIN, SECONDS = 20, 20, 30
PASSWORD = "only for this run"
REGISTER = f"""
from accounts.models import User
for number in range({CLIENTS}):
    User.objects.create_user(f"Reader {{number}}", password={PASSWORD!r})
"""


def moves_beside_pages() -> Figures:
    quiet = measure("nertz", TABLES, SECONDS)
    with running("nertz") as server:
        assert server.site
        server.site.command("demo")
        server.site.shell(REGISTER)
        pages = server.site.add_server("--web", "1", "--workers", "0")
        server.site.wait()
        for pid in family(pages.process.pid):  # on the same core, but giving way to the tables
            for thread in map(int, os.listdir(f"/proc/{pid}/task")):  # noqa: PTH208
                os.sched_setscheduler(thread, os.SCHED_IDLE, os.sched_param(0))
        done = Event()
        with ThreadPoolExecutor(CLIENTS, initializer=os.sched_setaffinity, initargs=(0, {LOAD_CORE})) as threads:
            readers = [threads.submit(_read, pages.url, number, done) for number in range(CLIENTS)]
            try:
                busy = server.load(TABLES, SECONDS)
            finally:
                done.set()
    return {"quiet_p99_ms": quiet["p99_ms"], "busy_p99_ms": busy["p99_ms"], "pages": sum(r.result() for r in readers)}


def _read(url: str, number: int, done: Event) -> int:
    for page in itertools.count():
        if done.is_set():
            break
        if page % PAGES_A_LOGIN == 0:
            reader = Player(url)
            assert reader.post("/accounts/login/", login=f"Reader {number}", password=PASSWORD) != "/accounts/login/"
        reader.get(f"/leaderboard/?page={page % 2 + 1}")
    return page
