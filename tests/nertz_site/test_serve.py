import json
import os
import signal
import subprocess

from tests.harness.player import Player
from tests.harness.services import is_listening
from tests.harness.waiting import wait_until


def health(url, **headers):
    return json.loads(Player(url).get("/healthz", headers))


def processes():
    """Each running process's parent and command line, by its id."""
    table = subprocess.check_output(["ps", "-Aww", "-o", "pid=,ppid=,stat=,args="], text=True, errors="replace")
    rows = (line.split(maxsplit=3) for line in table.splitlines())
    return {int(pid): (int(parent), command) for pid, parent, state, command in rows if not state.startswith("Z")}


def children(server):
    return {
        pid: command.partition("serving.child ")[2].partition(" ")[0]
        for pid, (parent, command) in processes().items()
        if parent == server.process.pid
    }


def test_a_first_run_sets_itself_up_and_stops_cleanly_on_ctrl_c(new_site):
    site = new_site(migrated=False).start()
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
    first = children(server)
    assert sorted(first.values()) == ["beat", "web", "web", "worker"]
    wait_until(lambda: health(site.url)["bot_host"], 60)

    webs = {pid for pid, role in first.items() if role == "web"}
    for pid in webs:
        os.kill(pid, signal.SIGKILL)
    wait_until(lambda: len(children(server).keys() - first.keys()) == 2)
    assert health(site.url)["store"]

    last = children(server)
    assert server.stop() == 0
    assert not last.keys() & processes().keys()
    assert "Traceback" not in site.log
    assert "is killed" not in site.log


def test_killing_the_supervisor_leaves_no_process_and_frees_the_port(new_site):
    site = new_site("full").start(workers=0)
    [server] = site.servers
    assert health(site.url) == {"database": True, "store": True, "bot_host": False}
    orphans = children(server)
    assert list(orphans.values()) == ["web"]

    server.kill()
    wait_until(lambda: not orphans.keys() & processes().keys())
    assert not is_listening(server.port)
