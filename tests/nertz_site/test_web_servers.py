"""What the tables need of either web server, shown with an application that only sends."""

import socket
import subprocess
import sys

import pytest
from websockets.sync.client import connect

from nertz_site.serving.web import SERVERS
from tests.harness.waiting import wait_until

MESSAGES, LENGTH = 300, 60_000  # far more than the kernel keeps for a socket
SERVER = f"""
import pathlib, socket, sys
from nertz_site import asgi
from nertz_site.serving.web import run_web

async def application(scope, receive, send):
    await receive()
    await send({{"type": "websocket.accept"}})
    for number in range({MESSAGES}):
        await send({{"type": "websocket.send", "text": str(number).ljust({LENGTH})}})
    pathlib.Path("sent").touch()
    await receive()

async def start():
    pass

asgi.application, asgi.start = application, start
run_web(sys.argv[1], socket.socket(fileno=int(sys.argv[2])))
"""


@pytest.mark.slow
@pytest.mark.parametrize("server", SERVERS)
def test_sending_never_waits_for_a_slow_reader_who_still_gets_everything_in_order(server, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [sys.executable, "-c", SERVER, server, str(listener.fileno())]
        with subprocess.Popen(command, cwd=tmp_path, pass_fds=[listener.fileno()]) as process:
            try:
                with connect(f"ws://127.0.0.1:{listener.getsockname()[1]}/", max_queue=1, open_timeout=60) as reader:
                    wait_until((tmp_path / "sent").exists, what="the sending to end")
                    assert [int(reader.recv(30)) for _ in range(MESSAGES)] == list(range(MESSAGES))
            finally:
                process.kill()
