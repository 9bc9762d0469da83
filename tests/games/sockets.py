"""Sockets in this process, behind the site's own routing."""

import asyncio
import json
from contextlib import AsyncExitStack, asynccontextmanager

from games.live.groups import running
from games.services import runtime
from nertz_site.asgi import sockets


class Peer:
    def __init__(self):
        self.inbox, self.sent, self.broken = asyncio.Queue(), [], False
        self.inbox.put_nowait({"type": "websocket.connect"})

    async def take(self, message):
        if self.broken:
            raise ConnectionResetError
        self.sent.append(message)

    def say(self, **command):
        self.inbox.put_nowait({"type": "websocket.receive", "text": json.dumps(command)})

    @property
    def frames(self):
        return [json.loads(message["text"]) for message in self.sent if "text" in message]

    @property
    def seats(self):
        return [frame["table"] for frame in self.frames if "table" in frame][-1]["seats"]

    @property
    def closed(self):
        return next((message.get("code", 403) for message in self.sent if message["type"] == "websocket.close"), None)


@asynccontextmanager
async def browser_sockets():
    """Gives connect(browser, path), which opens a socket with a test client's session."""

    async def connect(browser, path, origin="http://testserver"):
        cookie = "; ".join(f"{name}={morsel.value}" for name, morsel in browser.cookies.items())
        headers = [(b"host", b"testserver"), (b"origin", origin.encode()), (b"cookie", cookie.encode())]
        scope = {"type": "websocket", "path": path, "headers": headers, "query_string": b""}
        peer = Peer()
        await stack.enter_async_context(running(sockets(scope, peer.inbox.get, peer.take)))
        return peer

    hub = runtime.hub()
    async with AsyncExitStack() as stack:
        yield connect
    await asyncio.get_running_loop().shutdown_default_executor()
    assert not hub.tables
    await hub.store.close()
