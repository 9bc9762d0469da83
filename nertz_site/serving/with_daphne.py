import asyncio
import os
import signal
import socket
from typing import Any

from daphne.http_protocol import HTTPFactory, WebRequest
from daphne.server import Server, reactor, twisted_loop
from daphne.ws_protocol import WebSocketProtocol
from django.conf import settings

from nertz_site import asgi
from nertz_site.serving.pages import LARGEST_BODY
from nertz_site.serving.web import BACKLOG, MESSAGE_LIMIT

ACCEPTS_A_PASS = 2
PROXY_HEADERS = {
    "proxy_forwarded_address_header": "X-Forwarded-For",
    "proxy_forwarded_proto_header": "X-Forwarded-Proto",
}


class Socket(WebSocketProtocol):
    """Twisted sends nothing until it has asked the kernel whether it may, which takes longer than the sending."""

    _backed_up = False  # from then on Twisted's buffer keeps the order

    def sendData(self, data: bytes, sync: bool = False, chopsize: int | None = None) -> None:
        if self.transport.connected and not self._backed_up:
            sent = self.transport.writeSomeData(data)  # or an error, which Twisted's own attempt will meet again
            if sent == len(data):
                return
            self._backed_up = True
            data = data[sent:] if isinstance(sent, int) else data
        self.transport.write(data)


class Request(WebRequest):
    """Twisted would parse every form, in the event loop and at ten times its size, only for Django to do it again."""

    def __init__(self, *args: Any) -> None:
        super().__init__(*args, parsePOSTFormSubmission=False)

    def handleContentChunk(self, data: bytes) -> None:
        if self.content.tell() <= LARGEST_BODY:  # Daphne copies what is kept into memory, before anybody can refuse it
            super().handleContentChunk(data)


class Requests(HTTPFactory):
    def buildProtocol(self, address: Any) -> Any:
        protocol = super().buildProtocol(address)
        protocol.requestFactory = Request
        return protocol


def accept_slowly(port: Any) -> None:
    """Twisted takes ever more connections in one pass of the event loop, and every move waits for that pass."""
    accept = port.doRead

    def accept_a_few() -> None:
        port.numberAccepts = ACCEPTS_A_PASS
        accept()

    port.doRead = accept_a_few


def serve(listener: socket.socket) -> None:
    def on_ready() -> None:
        server.http_factory, server.ws_factory.protocol = Requests(server), Socket
        twisted_loop.run_until_complete(asgi.start())
        if os.name == "nt":  # which cannot adopt a socket
            host, port = listener.getsockname()[:2]
            listener.close()
            accept_slowly(reactor.listenTCP(port, server.http_factory, BACKLOG, host))
        else:
            listener.setblocking(False)
            accept_slowly(reactor.adoptStreamPort(listener.fileno(), listener.family, server.http_factory))

    server = Server(
        asgi.application,
        endpoints=["unused"],
        ready_callable=on_ready,
        request_buffer_size=256 * 1024,
        websocket_max_message_size=MESSAGE_LIMIT,
        websocket_max_frame_size=MESSAGE_LIMIT,
        **(PROXY_HEADERS if settings.BEHIND_PROXY else {}),
    )
    # Daphne insists on endpoints, but they cannot describe a shared IPv6 socket.
    server.endpoints = []
    signal.signal(signal.SIGINT, signal.default_int_handler)  # Twisted would leave it ignored in a script's `&`
    server.run()
    twisted_loop.run_until_complete(cancel_other_tasks())


async def cancel_other_tasks() -> None:
    if tasks := asyncio.all_tasks() - {asyncio.current_task()}:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=5)
