"""The system's WebKitGTK and Firefox, which Playwright cannot drive. Both take WebDriver's input actions."""

import json
import os
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import Request, urlopen

import pytest
from websockets.sync.client import connect

from tests.harness.services import free_port, is_listening
from tests.harness.waiting import wait_until

PATIENCE = 60


class WebKit:
    """Speaks classic WebDriver, over HTTP."""

    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}/session"
        binary = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"))
        options = {"webkitgtk:browserOptions": {"binary": str(binary), "args": ["--automation"]}}
        self.url += "/" + self.call("", capabilities={"alwaysMatch": options})["sessionId"]

    def call(self, path, **body):
        with urlopen(Request(self.url + path, json.dumps(body).encode()), timeout=PATIENCE) as response:
            return json.load(response)["value"]

    def goto(self, url):
        self.call("/url", url=url)

    def back(self):
        self.call("/back")

    def evaluate(self, expression):
        return self.call("/execute/sync", script=f"return {expression}", args=[])

    def perform(self, source):
        self.call("/actions", actions=[source])


class Firefox:
    """Speaks WebDriver BiDi, which Firefox has built in."""

    def __init__(self, socket):
        self.socket = socket
        self.call("session.new", capabilities={})
        self.context = self.call("browsingContext.getTree")["contexts"][0]["context"]

    def call(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self.socket.recv(PATIENCE))
        assert answer["type"] == "success", answer
        return answer["result"]

    def goto(self, url):
        self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, expression):
        script = {"expression": f"JSON.stringify([{expression}])", "awaitPromise": False}
        return json.loads(self.call("script.evaluate", target={"context": self.context}, **script)["result"]["value"])[
            0
        ]

    def perform(self, source):
        self.call("input.performActions", context=self.context, actions=[source])


@contextmanager
def webkit(folder):
    port = free_port()
    command = ["xvfb-run", "-a", "-s", "-screen 0 1366x900x24", installed("WebKitWebDriver"), f"--port={port}"]
    with running(command, port, folder, WEBKIT_DISABLE_COMPOSITING_MODE="1"):
        yield WebKit(port)


@contextmanager
def firefox(folder):
    port = free_port()
    command = [
        installed("firefox-esr", "firefox"),
        "--headless",
        "--profile",
        folder,
        f"--remote-debugging-port={port}",
    ]
    with running(command, port, folder), connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as socket:
        yield Firefox(socket)


def installed(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"{names[0]} is not installed")


@contextmanager
def running(command, port, folder, **env):
    """Runs a browser with `folder` as its home, and ends it with all its helpers."""
    env = os.environ | env | {"HOME": str(folder), "TMPDIR": str(folder)}
    with (folder / "browser.log").open("w") as log:
        process = subprocess.Popen(command, env=env, stdout=log, stderr=log, start_new_session=True)
    try:
        wait_until(lambda: is_listening(port), PATIENCE, f"{command[0]} to listen")
        yield
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
        process.wait()
