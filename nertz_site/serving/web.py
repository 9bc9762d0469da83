"""One Daphne server, in this process."""

import asyncio
import socket
from collections.abc import Callable
from typing import Any

from daphne.server import Server, reactor, twisted_loop
from django.conf import settings

from nertz_site import asgi
from nertz_site.serving.preflight import BACKLOG

# Daphne holds outgoing messages to this limit too. The table's consumer has a lower one for commands.
MESSAGE_LIMIT = 64 * 1024
PROXY_HEADERS = {
    "proxy_forwarded_address_header": "X-Forwarded-For",
    "proxy_forwarded_proto_header": "X-Forwarded-Proto",
}


def serve_alone(listener: socket.socket) -> None:
    """Windows cannot adopt a socket, so Twisted opens the same address afresh."""
    host, port = listener.getsockname()[:2]
    listener.close()
    run_daphne(lambda factory: reactor.listenTCP(port, factory, BACKLOG, host))


def serve_shared(listener: socket.socket) -> None:
    listener.setblocking(False)
    run_daphne(lambda factory: reactor.adoptStreamPort(listener.fileno(), listener.family, factory))


def run_daphne(listen: Callable[[Any], None]) -> None:
    """Returns after SIGINT or SIGTERM."""

    def on_ready() -> None:
        twisted_loop.run_until_complete(asgi.start())
        listen(server.http_factory)

    server = Server(
        asgi.application,
        endpoints=["unused"],
        ready_callable=on_ready,
        websocket_max_message_size=MESSAGE_LIMIT,
        websocket_max_frame_size=MESSAGE_LIMIT,
        **(PROXY_HEADERS if settings.BEHIND_PROXY else {}),
    )
    # Daphne insists on endpoints, but they cannot describe a shared IPv6 socket.
    server.endpoints = []
    server.run()
    twisted_loop.run_until_complete(cancel_other_tasks())


async def cancel_other_tasks() -> None:
    if tasks := asyncio.all_tasks() - {asyncio.current_task()}:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=5)
