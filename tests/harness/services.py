"""Real, throw-away Redis and PostgreSQL servers on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg
import redis

from tests.harness.waiting import wait_until


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def program(name):
    """Looks on PATH, then where Debian keeps servers."""
    folders = [os.environ["PATH"], "/usr/sbin", *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"))[::-1])]
    path = shutil.which(name, path=os.pathsep.join(folders))
    assert path, f"{name} is not installed. Run scripts/test, which installs it."
    return path


def make_certificate(folder):
    """Returns the paths of a self-signed certificate for 127.0.0.1, and of its key."""
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=nertz "
        "-addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
    )
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return folder / "fullchain.pem", folder / "privkey.pem"


class RedisServer:
    """Keeps an append-only file, as a real site's does, so that it can be killed and started again."""

    def __init__(self, folder, *options):
        folder.mkdir(exist_ok=True)
        self.folder = folder
        self.options = list(map(str, options))
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", "", "--appendonly", "yes"]
        options += ["--logfile", "log", *self.options]
        self.process = subprocess.Popen([program("redis-server"), *options], cwd=self.folder)
        wait_until(lambda: is_listening(self.port), what="Redis to listen")
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def call(self, *command):
        with redis.Redis.from_url(self.url, decode_responses=True) as client:
            return client.execute_command(*command)

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.kill()


class PostgresCluster:
    def __init__(self):
        # PostgreSQL refuses to run as root, and no other user can enter pytest's own folders.
        self.folder = Path(tempfile.mkdtemp(prefix="nertz-postgres-"))
        self.run_as = {"cwd": self.folder}
        if os.geteuid() == 0:
            shutil.chown(self.folder, "nobody")
            self.run_as["user"] = "nobody"
        self.port = free_port()
        options = ["--username=nertz", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
        subprocess.run([program("initdb"), *options, "data"], check=True, stdout=subprocess.DEVNULL, **self.run_as)

    def start(self):
        options = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F", "-N", "200"]
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen([program("postgres"), *options], stdout=log, stderr=log, **self.run_as)
        wait_until(self.answers, what="PostgreSQL to answer")
        return self

    def answers(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        try:
            psycopg.connect(self.url("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True

    def url(self, database):
        return f"postgres://nertz@127.0.0.1:{self.port}/{database}"

    def create_database(self, copy_of=None):
        """Returns the URL of a new database: empty, or a copy of the one at the URL `copy_of`."""
        name = f"site_{uuid.uuid4().hex}"
        template = copy_of.rpartition("/")[2] if copy_of else "template0"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)

    def stop(self):
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder)
