import asyncio
import json
import os
import signal
import sys
from contextlib import suppress
from urllib.error import HTTPError

import pytest

from nertz_site.serving.pages import LARGEST_BODY
from tests.harness.player import Player
from tests.harness.services import is_listening
from tests.harness.site import processes
from tests.harness.waiting import eventually, wait_until

ENDLESS_HASHING = """
import threading
from django.contrib.auth import hashers
from nertz_site.cli import main

hashers.pbkdf2 = lambda *arguments, **options: (print("hashing", flush=True), threading.Event().wait())
main()
"""


def health(url, **headers):
    return json.loads(Player(url).get("/healthz", headers))


def test_a_first_run_sets_itself_up_and_stops_cleanly_on_ctrl_c(new_site):
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)  # as a script's background job inherits it
    try:
        site = new_site(migrated=False).start()
    finally:
        signal.signal(signal.SIGINT, handler)
    assert health(site.url, Host="a-load-balancer") == {"database": True, "store": True, "bot_host": True}
    assert "nertz createsuperuser" in site.log
    printed = site.log

    site.servers[0].process.send_signal(signal.SIGINT)
    assert site.servers[0].process.wait(30) == 0
    assert site.log == printed


def test_an_administrator_can_be_made_before_the_first_run(new_site):
    site = new_site(migrated=False)
    details = ["--noinput", "--username", "root_of_all", "--email", "root@example.com"]
    site.command("createsuperuser", *details, env={"DJANGO_SUPERUSER_PASSWORD": "correct horse battery"})
    assert "createsuperuser" not in site.start().log


def test_full_mode_restarts_a_dead_process_and_stops_them_all_on_sigterm(new_site):
    site = new_site("full")
    server = site.add_server("--web", "2")
    site.wait()
    first = server.children
    assert sorted(first.values()) == ["beat", "web", "web", "worker"]
    wait_until(lambda: health(site.url)["bot_host"], 60)

    server.kill_child("web")
    wait_until(lambda: len(server.children.keys() - first.keys()) == 2)
    assert health(site.url)["store"]

    last = server.children
    assert server.stop() == 0
    assert not last.keys() & processes().keys()
    assert "Traceback" not in site.log
    assert "is killed" not in site.log


def test_killing_the_supervisor_leaves_no_process_and_frees_the_port(new_site):
    site = new_site("full").start(workers=0)
    [server] = site.servers
    assert health(site.url) == {"database": True, "store": True, "bot_host": False}
    orphans = server.children
    assert list(orphans.values()) == ["web"]
    assert [(os.getpgid(pid), os.getsid(pid)) for pid in orphans] == [(pid, os.getsid(0)) for pid in orphans]

    server.kill()
    wait_until(lambda: not orphans.keys() & processes().keys())
    wait_until(lambda: not is_listening(server.port))  # a process is a zombie before its last thread has gone


@pytest.mark.parametrize("mode", ["standalone", "full"])
async def test_uvicorn_carries_a_table_and_stops_cleanly(new_site, mode):
    site = new_site(mode)
    server = site.add_server("--server", "uvicorn", "--web", "1", "--workers", "0")
    player = Player(site.wait().url)
    async with player.at(player.post("/play/friends/")) as tab:
        assert tab.socket.response.headers["Server"] == "uvicorn"
        await tab.send("add_bot")
        await tab.until(lambda: len(tab.table["seats"]) == 2)
        for _ in range(2):  # reading pauses while a burst waits, and must resume
            seen, burst = len(tab.frames), [await tab.send("flip") for _ in range(10)]
            await tab.move("flip")
            assert [frame["n"] for frame in tab.frames[seen:] if frame["type"] == "refused"][:10] == burst
        assert await asyncio.to_thread(server.stop) == 0
    assert "ERROR" not in site.log


def test_a_request_that_is_far_too_large_is_told_so(site):
    with pytest.raises(HTTPError) as refusal:
        Player(site.url).request("/history/upload/", bytes(LARGEST_BODY * 2))
    with refusal.value as page:
        assert page.code == 413 and b"up to 16 MB" in page.read()


async def test_sigterm_does_not_wait_for_views_that_are_still_at_work(new_site):
    site = new_site(nertz=(sys.executable, "-c", ENDLESS_HASHING)).start()

    def log_in():
        with suppress(OSError):
            Player(site.url).post("/accounts/login/", login="Anybody", password="anything")

    visitor = asyncio.create_task(asyncio.to_thread(log_in))
    await eventually(lambda: "hashing" in site.log)
    assert site.servers[0].stop() == 0
    await visitor
