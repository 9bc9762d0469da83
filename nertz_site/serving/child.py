"""One process under the supervisor: `python -m nertz_site.serving.child web SERVER FD | worker | beat`."""

import os
import socket
import sys
import threading

import django

from nertz_site.serving import heap
from nertz_site.serving.web import run_web


def die_with_supervisor() -> None:
    """Standard input is a pipe that only the supervisor holds open, so it ends even after `kill -9`."""
    os.read(0, 1)
    os._exit(1)


def main(role: str, server: str = "", listener_fd: str = "") -> None:
    threading.Thread(target=die_with_supervisor, daemon=True).start()
    heap.collect_rarely()
    django.setup()
    if role == "web":
        run_web(server, socket.socket(fileno=int(listener_fd)))
    else:
        from nertz_site.serving.background import run_beat, run_worker

        {"worker": run_worker, "beat": run_beat}[role]()


if __name__ == "__main__":
    main(*sys.argv[1:])
