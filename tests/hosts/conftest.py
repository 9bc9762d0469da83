"""A full site as a hosting company would run it. Starting one is costly, so the tests share it."""

import os
import shutil
import ssl
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.accounts.test_smtp import Mailbox
from tests.harness.fixtures import Sites
from tests.harness.services import RedisServer, free_port, is_listening, make_certificate, program
from tests.harness.waiting import wait_until

PASSWORD = "p,w;d"
PGBOUNCER = """
[databases]
* = host=127.0.0.1 port={postgres_port} user=nertz
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
server_round_robin = 1
"""


class ManagedRedis:
    """A primary and its replica behind one address, with TLS, a restricted user and few connections.

    The tests themselves use each server's plain port.
    """

    def __init__(self, folder, certificate, key, stack):
        self.port = free_port()
        self.url = f"rediss://site:{PASSWORD}@127.0.0.1:{self.port}?db=5&ssl_ca_certs={certificate}"
        options = ["--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no"]
        options += ["--maxclients", 30, "--repl-diskless-sync-delay", 0]
        options += ["--user", "site", "on", f">{PASSWORD}", "~nertz:*", "&nertz*", "+@all", "-@dangerous"]
        self.primary, self.replica = (stack.enter_context(RedisServer(folder / name, *options)) for name in "ab")
        self.primary.call("CONFIG", "SET", "tls-port", self.port)
        self.replica.call("REPLICAOF", "127.0.0.1", self.primary.port)

    def fail_over(self):
        """Moves the address to the replica. As with a DNS name, open connections stay with the demoted server."""
        wait_until(lambda: self.replica.call("INFO")["master_link_status"] == "up", what="the replica to catch up")
        self.primary.call("FAILOVER")
        wait_until(lambda: self.primary.call("INFO")["master_failover_state"] == "no-failover", what="the failover")
        self.primary.call("CONFIG", "SET", "tls-port", 0)
        self.replica.call("CONFIG", "SET", "tls-port", self.port)
        self.primary, self.replica = self.replica, self.primary

    @contextmanager
    def configured(self, name, value):
        self.primary.call("CONFIG", "SET", name, value)
        try:
            yield
        finally:
            self.primary.call("CONFIG", "SET", name, 0)


@contextmanager
def pgbouncer(postgres_port):
    """Gives its port. Like PostgreSQL, it refuses to run as root."""
    with tempfile.TemporaryDirectory() as folder:
        port, user = free_port(), "nobody" if os.geteuid() == 0 else None
        Path(folder, "ini").write_text(PGBOUNCER.format(postgres_port=postgres_port, port=port))
        if user:
            shutil.chown(folder, user)
        with subprocess.Popen([program("pgbouncer"), "--quiet", "ini"], cwd=folder, user=user) as process:
            try:
                wait_until(lambda: is_listening(port), what="pgbouncer to listen")
                yield port
            finally:
                process.kill()


@contextmanager
def mail_server(certificate, key):
    """Takes mail only after STARTTLS and a log-in."""

    def authenticate(server, session, envelope, mechanism, given):
        return AuthResult(success=(given.login, given.password) == (b"site", PASSWORD.encode()), handled=False)

    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate, key)
    demands = {"tls_context": tls, "require_starttls": True, "auth_required": True, "authenticator": authenticate}
    server = Controller(Mailbox(), hostname="127.0.0.1", port=free_port(), ready_timeout=30, **demands)
    server.start()
    try:
        yield server
    finally:
        server.stop()


@pytest.fixture(scope="session")
def hosted(request, tmp_path_factory, postgres, migrated_postgres):
    """Two web processes and a worker, with `.redis` and `.mailbox`."""
    folder = tmp_path_factory.mktemp("host")
    certificate, key = make_certificate(folder)
    with ExitStack() as stack:
        redis = ManagedRedis(folder, certificate, key, stack)
        smtp = stack.enter_context(mail_server(certificate, key))
        database = postgres.create_database(copy_of=migrated_postgres)
        pooler_port = stack.enter_context(pgbouncer(postgres.port))
        env = {
            "REDIS_URL": redis.url,
            "NERTZ_REDIS_PREFIX": "nertz",
            "DATABASE_URL": database.replace(f":{postgres.port}/", f":{pooler_port}/"),
            "NERTZ_HOSTS": "127.0.0.1 nertz.example.org",
            "NERTZ_SMTP_HOST": "127.0.0.1",
            "NERTZ_SMTP_PORT": str(smtp.port),
            "NERTZ_SMTP_USER": "site",
            "NERTZ_SMTP_PASSWORD": PASSWORD,
            "SSL_CERT_FILE": str(certificate),
        }
        site = stack.enter_context(Sites(request))("full", env=env).start(web=2)
        site.redis, site.mailbox, site.direct_database_url = redis, smtp.handler, database
        yield site
