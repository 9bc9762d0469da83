"""What the web servers have in common."""

import os
import socket
import sys
import threading
from importlib import import_module

from accounts.words import has_bad_word
from games.live.host import SWITCH_S
from nertz_site.serving.heap import settle
from nertz_site.serving.open_files import fit_sockets_to_open_files

SERVERS = ("daphne", "uvicorn")
BACKLOG = 1024
# Daphne holds outgoing messages to this limit too, and a 100-round match's snapshot is about 50 KB.
MESSAGE_LIMIT = 128 * 1024
LAST_WORK_S = 3


def run_web(server: str, listener: socket.socket) -> None:
    """Serves in this process, until SIGINT or SIGTERM."""
    fit_sockets_to_open_files()
    # Imported late, because importing Daphne installs its event loop, and uvicorn is optional.
    adapter = import_module(f"nertz_site.serving.with_{server}")
    has_bad_word("")  # compiles the word filter, which would keep the first line of chat waiting for half a second
    settle()
    sys.setswitchinterval(SWITCH_S)  # or each of the loop's system calls would wait 5 ms for a view to let go
    adapter.serve(listener)
    # Python ends only when its threads have, and a crowd may have left them minutes of work that nobody waits for.
    deadline = threading.Timer(LAST_WORK_S, os._exit, [0])
    deadline.daemon = True
    deadline.start()
