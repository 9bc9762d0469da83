import os
import socket
import threading
import time
from importlib.util import find_spec
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from accounts.models import User
from nertz_site.serving import addresses, preflight
from nertz_site.serving.redis_check import check_redis
from nertz_site.serving.supervisor import supervise
from nertz_site.serving.web import SERVERS, run_web

MOST_PROCESSES = 64


class Command(BaseCommand):
    help = "Migrates the database, runs the site and prints its address. With REDIS_URL, also runs workers and beat."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other devices in (default: 127.0.0.1)")
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free port (default: 8000)")
        parser.add_argument("--web", type=int, help="web processes, with REDIS_URL (default: 2)")
        parser.add_argument("--workers", type=int, help="Celery workers, with REDIS_URL (default: 1)")
        parser.add_argument("--server", choices=SERVERS, default=SERVERS[0], help="uvicorn is an optional extra")

    def handle(
        self, *, host: str, port: int, server: str, web: int | None, workers: int | None, **options: Any
    ) -> None:
        require_between("--port", port, 0, 65535)
        require_between("--web", web, 1, MOST_PROCESSES)
        require_between("--workers", workers, 0, MOST_PROCESSES)
        if not find_spec(server):
            raise CommandError(f"{server} is not installed. In Nertz's folder, run: pip install '.[{server}]'")
        host = host.strip("[] ") or "127.0.0.1"
        addresses.allow_hosts(host)
        if settings.REDIS_URL:
            self.serve_full(host, port, server, web or 2, 1 if workers is None else workers)
        elif (web or 1) > 1 or (workers or 0) > 1:
            raise CommandError("Several processes need Redis. Set REDIS_URL, or leave out --web and --workers.")
        else:
            self.serve_standalone(host, port, server)

    def serve_standalone(self, host: str, port: int, server: str) -> None:
        preflight.check_data_folder()
        with preflight.open_listener(host, port) as listener, preflight.sole_use_of_data_folder():
            self.prepare(host, listener)
            run_web(server, listener)

    def serve_full(self, host: str, port: int, server: str, web: int, workers: int) -> None:
        if os.name == "nt":
            raise CommandError("Full mode needs Linux or macOS. Unset REDIS_URL to run standalone.")
        check_redis()
        with preflight.open_listener(host, port) as listener:
            self.prepare(host, listener)
            supervise(listener, server, web, workers)

    def prepare(self, host: str, listener: socket.socket) -> None:
        """Migrates, and arranges for the address to be printed once the site answers there."""
        preflight.prepare_database()
        has_administrator = User.objects.filter(is_superuser=True, is_active=True).exists()
        preflight.release_database()
        port = listener.getsockname()[1]

        def announce() -> None:
            while not addresses.answers(host, port):
                time.sleep(0.05)
            print(addresses.announcement(host, port, has_administrator), flush=True)

        threading.Thread(target=announce, daemon=True).start()


def require_between(option: str, value: int | None, least: int, most: int) -> None:
    if value is not None and not least <= value <= most:
        raise CommandError(f"{option} must be between {least} and {most}, not {value}.")
