"""What must be in order before a site runs. Each failure is one line that says what to do."""

import errno
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection
from filelock import FileLock, Timeout

from nertz_site.data_folder import unwritable
from nertz_site.serving.web import BACKLOG

MIGRATION_LOCK = int.from_bytes(b"migrate")


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")


def check_data_folder() -> None:
    try:
        with tempfile.TemporaryFile(dir=settings.DATA_DIR, buffering=0) as probe:
            probe.write(b"x")
    except OSError as error:
        raise unwritable(settings.DATA_DIR, error) from None


@contextmanager
def sole_use_of_data_folder() -> Iterator[None]:
    """Standalone tables live in one process. The system frees the lock when that process dies, however it dies."""
    try:
        held = FileLock(settings.DATA_DIR / "serve.lock").acquire(blocking=False)
    except Timeout:
        raise ImproperlyConfigured(
            f"Nertz is already running from the data folder {settings.DATA_DIR}. "
            "Stop it, or set NERTZ_DATA_DIR to another folder."
        ) from None
    with held:
        yield


def open_listener(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.socket(family)
    try:
        if not hasattr(socket, "SO_EXCLUSIVEADDRUSE"):  # on Windows, this would share a port that is in use
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, port))
        listener.listen(BACKLOG)
    except (OSError, TypeError) as error:  # TypeError: a name that cannot be encoded
        listener.close()
        advice = {
            errno.EADDRINUSE: f"Port {port} is in use. Stop what is using it, or choose another with --port.",
            errno.EACCES: f"You may not use port {port}. Choose one above 1023 with --port.",
        }
        otherwise = f"Cannot listen on {host!r} ({error}). Give --host an address of this machine, or 0.0.0.0 for all."
        raise ImproperlyConfigured(advice.get(getattr(error, "errno", 0), otherwise)) from None
    return listener


def check_database() -> None:
    if connection.vendor != "postgresql":
        return
    # Past the pool, which would retry for seconds and then hide the reason.
    driver = connection.Database  # type: ignore[attr-defined]
    try:
        driver.connect(**connection.get_connection_params()).close()
    except driver.Error as error:
        raise ImproperlyConfigured(
            f"Cannot reach the database ({first_line(error)}). Start PostgreSQL, or correct DATABASE_URL."
        ) from None


def prepare_database() -> None:
    """Brings the database up to date. Servers that start together take turns."""
    check_data_folder()
    check_database()
    try:
        with turn_to_migrate():
            call_command("migrate", interactive=False, verbosity=0)
    except DatabaseError as error:
        raise ImproperlyConfigured(
            f"Cannot set up the database {connection.settings_dict['NAME']} ({first_line(error)}). "
            "Check that it is a Nertz database, and that you may write to it."
        ) from None
    finally:
        release_database()


@contextmanager
def turn_to_migrate() -> Iterator[None]:
    if connection.vendor != "postgresql":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    # The lock is a transaction's, on a connection of its own. Behind pgbouncer, a session's would never be released.
    driver = connection.Database  # type: ignore[attr-defined]
    with connection.wrap_database_errors, driver.connect(**connection.get_connection_params()) as holder:
        holder.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        if not holder.execute("SELECT pg_try_advisory_xact_lock(%s)", [MIGRATION_LOCK]).fetchone()[0]:
            print("Waiting for another Nertz server to finish migrating the database.", file=sys.stderr, flush=True)
            holder.execute("SELECT pg_advisory_xact_lock(%s)", [MIGRATION_LOCK])
        yield


def release_database() -> None:
    """Closes this thread's connection and the pool behind it."""
    connection.close()
    if connection.vendor == "postgresql":
        connection.close_pool()  # type: ignore[attr-defined]
