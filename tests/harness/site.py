"""A whole site, run by real `nertz serve` processes."""

import os
import re
import signal
import subprocess
import sys
import textwrap
import uuid

from tests.harness.waiting import wait_until

NERTZ = (sys.executable, "-m", "nertz_site")
START_SECONDS = 120


def processes():
    """Each running process's parent and command line, by its id."""
    table = subprocess.check_output(["ps", "-Aww", "-o", "pid=,ppid=,stat=,args="], text=True, errors="replace")
    rows = (line.split(maxsplit=3) for line in table.splitlines())
    return {int(pid): (int(parent), command) for pid, parent, state, command in rows if not state.startswith("Z")}


class Server:
    """One `nertz serve`. It picks a free port, and keeps it over restarts."""

    def __init__(self, site, arguments):
        self.site = site
        self.arguments = arguments
        self.log_path = site.folder / f"serve-{len(site.servers)}.log"
        self.port = 0

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self):
        return self.log_path.read_text(encoding="utf-8")

    @property
    def children(self):
        """In full mode, each process's role (web, worker or beat), by its id."""
        return {
            pid: command.partition("serving.child ")[2].partition(" ")[0]
            for pid, (parent, command) in processes().items()
            if parent == self.process.pid
        }

    def launch(self):
        with self.log_path.open("a") as log:
            self.earlier_output = len(self.log)
            self.process = subprocess.Popen(
                [*self.site.nertz, "serve", "--port", str(self.port), *self.arguments],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=self.site.env,
                cwd=self.site.folder,
            )

    def wait_for_address(self):
        def address():
            assert self.process.poll() is None, f"nertz serve ended:\n{self.log}"
            return re.search(r"running at http://127\.0\.0\.1:(\d+)/", self.log[self.earlier_output :])

        self.port = int(wait_until(address, START_SECONDS, "nertz serve to print its address")[1])

    def kill_child(self, role):
        """`kill -9` of every process in that role. The supervisor will restart them."""
        for pid in [pid for pid, its_role in self.children.items() if its_role == role]:
            os.kill(pid, signal.SIGKILL)

    def kill(self):
        """`kill -9`."""
        self.process.kill()
        self.process.wait()

    def stop(self):
        """SIGTERM. Returns the exit status."""
        self.process.terminate()
        try:
            return self.process.wait(30)
        finally:
            self.kill()


class Site:
    """Standalone, unless `env` has a REDIS_URL. Its data folder and Redis prefix are its own."""

    def __init__(self, folder, env=None, nertz=NERTZ):
        self.folder = folder
        self.data_dir = folder / "data"
        self.nertz = nertz
        self.servers = []
        ours = ("NERTZ_", "DJANGO_", "REDIS_URL", "DATABASE_URL")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.env |= {"NERTZ_DATA_DIR": str(self.data_dir), "NERTZ_REDIS_PREFIX": f"test-{uuid.uuid4().hex}"}
        self.env |= {"NERTZ_METRICS_TOKEN": "test"} | (env or {})

    @property
    def url(self):
        return self.servers[0].url

    @property
    def urls(self):
        """One address per web process."""
        return [server.url for server in self.servers]

    @property
    def log(self):
        return "\n".join(server.log for server in self.servers)

    def add_server(self, *arguments):
        """Launches a `nertz serve` without waiting for it."""
        server = Server(self, arguments)
        self.servers.append(server)
        server.launch()
        return server

    def start(self, web=1, workers=1):
        """In full mode, each of the `web` processes has a port of its own, so that a test can choose between them."""
        if "REDIS_URL" in self.env:
            for number in range(web):
                self.add_server("--web", "1", "--workers", str(0 if number else workers))
        else:
            self.add_server()
        return self.wait()

    def wait(self):
        for server in self.servers:
            server.wait_for_address()
        return self

    def kill(self):
        for server in self.servers:
            server.kill()

    def restart(self):
        """`kill -9` whatever still runs, then start again on the same ports."""
        self.kill()
        for server in self.servers:
            server.launch()
        return self.wait()

    def command(self, *arguments, check=True, input="", env=None):
        """Runs `nertz ARGUMENTS` against this site, and returns the finished process."""
        result = subprocess.run(
            [*self.nertz, *map(str, arguments)],
            input=input,
            capture_output=True,
            encoding="utf-8",
            env=self.env | (env or {}),
            cwd=self.folder,
            timeout=START_SECONDS,
        )
        assert not check or result.returncode == 0, result.stdout + result.stderr
        return result

    def shell(self, code):
        """Runs Python with Django set up for this site, and returns what it printed."""
        return self.command("shell", "--no-imports", "-v0", "-c", textwrap.dedent(code)).stdout.strip()
