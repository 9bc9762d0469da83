import asyncio
import signal
import socket
from typing import Any

import uvicorn
from django.conf import settings
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from nertz_site import asgi
from nertz_site.serving.web import BACKLOG, MESSAGE_LIMIT

LINGER_S = 10


class Socket(WebSocketsSansIOProtocol):
    def pause_writing(self) -> None:
        """A send that waited for one slow reader would hold up its whole table. Heartbeats find such a reader."""

    def on_task_complete(self, task: asyncio.Task[None]) -> None:
        super().on_task_complete(task)
        if self.transport.get_write_buffer_size():  # closing waits until all is read, which may be never
            self.loop.call_later(LINGER_S, self.transport.abort)


class Server(uvicorn.Server):
    async def startup(self, *args: Any, **kwargs: Any) -> None:
        await asgi.start()
        await super().startup(*args, **kwargs)


def serve(listener: socket.socket) -> None:
    config = uvicorn.Config(
        asgi.application,
        ws=Socket,
        ws_per_message_deflate=False,
        ws_max_size=MESSAGE_LIMIT,
        lifespan="off",
        backlog=BACKLOG,
        proxy_headers=settings.BEHIND_PROXY,
        forwarded_allow_ips="*",
        timeout_graceful_shutdown=5,
        log_config=None,
        access_log=False,
    )
    server = Server(config)
    # Once it has stopped, uvicorn raises the signal again, which by default would make a clean stop look like a crash.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    server.run([listener])
