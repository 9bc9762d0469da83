"""One Redis connection that carries many commands at once.

redis-py's own client takes a connection from a pool, sets timers and goes through a stream for each command, which
costs more than all the rules of a move. Here it only reads the address. Nothing is retried: after a lost reply, a
second append would report the first as somebody else's.
"""

import asyncio
from collections import deque
from typing import Any

import hiredis
from redis.asyncio import ConnectionPool, SSLConnection, UnixDomainSocketConnection
from redis.exceptions import ResponseError

from games.live.store import StoreUnavailable

TIMEOUT_S = 2

Argument = bytes | str | int


class Wire(asyncio.Protocol):
    """Redis answers in the order in which it was asked."""

    _transport: asyncio.Transport

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._parser = hiredis.Reader(replyError=ResponseError)
        self._replies: deque[asyncio.Future[Any]] = deque()
        self._unsent: list[bytes] = []
        self.lost = self._loop.create_future()

    def ask(self, command: tuple[Argument, ...]) -> asyncio.Future[Any]:
        packed = hiredis.pack_command(command)  # type: ignore[arg-type]  # its stub takes only one
        if not self._replies:
            self._transport.write(packed)
        else:  # a busy process sends together what one turn of its loop brings
            if not self._unsent:
                self._loop.call_soon(self._flush)
            self._unsent.append(packed)
        self._replies.append(reply := self._loop.create_future())
        return reply

    @property
    def is_open(self) -> bool:
        return not self._transport.is_closing()

    def hang_up(self) -> None:
        self._transport.abort()

    def connection_made(self, transport: Any) -> None:
        self._transport = transport
        self._watch(None)

    def data_received(self, data: bytes) -> None:
        self._parser.feed(data)
        while (answer := self._parser.gets()) is not False:
            if not (reply := self._replies.popleft()).done():
                reply.set_exception(answer) if isinstance(answer, ResponseError) else reply.set_result(answer)

    def connection_lost(self, error: Exception | None) -> None:
        self.lost.set_result(None)
        while self._replies:
            if not (reply := self._replies.popleft()).done():
                reply.set_exception(StoreUnavailable(str(error or "no answer")))

    def _flush(self) -> None:
        if self.is_open:
            self._transport.write(b"".join(self._unsent))
        self._unsent.clear()

    def _watch(self, oldest: asyncio.Future[Any] | None) -> None:
        """One timer for all commands: the connection is given up when the same reply is still awaited next time."""
        if self._replies and self._replies[0] is oldest:
            self.hang_up()
        elif self.is_open:
            self._loop.call_later(TIMEOUT_S, self._watch, self._replies[0] if self._replies else None)


class RedisPipe:
    def __init__(self, url: str) -> None:
        self._address = ConnectionPool.from_url(url).make_connection()  # which is never opened
        self._wire: Wire | None = None
        self._connecting = asyncio.Lock()
        self.connections_made = 0

    async def call(self, *command: Argument) -> Any:
        """Raises ResponseError if Redis refuses the command, and StoreUnavailable if it does not answer."""
        wire = self._wire if self._wire and self._wire.is_open else await self._connect()
        try:
            return await wire.ask(command)
        except ResponseError as error:
            if "READONLY" in str(error):  # demoted in a failover; a new connection will find its successor
                wire.hang_up()
            raise

    async def close(self) -> None:
        if self._wire:
            self._wire.hang_up()
            await asyncio.shield(self._wire.lost)

    async def _connect(self) -> Wire:
        try:
            async with asyncio.timeout(TIMEOUT_S), self._connecting:
                if not (self._wire and self._wire.is_open):
                    self._wire = await self._log_in(await self._dial())
                    self.connections_made += 1
                return self._wire
        except (ResponseError, OSError) as error:
            raise StoreUnavailable(str(error) or "no answer") from error

    async def _dial(self) -> Wire:
        loop, address = asyncio.get_running_loop(), self._address
        if isinstance(address, UnixDomainSocketConnection):
            return (await loop.create_unix_connection(Wire, address.path))[1]
        tls = address.ssl_context.get() if isinstance(address, SSLConnection) else None
        return (await loop.create_connection(Wire, address.host, address.port, ssl=tls))[1]

    async def _log_in(self, wire: Wire) -> Wire:
        address = self._address
        try:
            if address.password:
                await wire.ask(("AUTH", address.username or "default", address.password))
            if address.db:
                await wire.ask(("SELECT", address.db))
        except BaseException:
            wire.hang_up()
            raise
        return wire
