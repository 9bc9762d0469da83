"""One Redis connection that carries many commands at once.

redis-py's own client takes a connection from a pool and sets timers for each command, which costs more than all the
rules of a move. Nothing is retried: after a lost reply, a second append would report the first as somebody else's.
"""

import asyncio
from collections import deque
from contextlib import suppress
from typing import Any

from hiredis import pack_command
from redis.asyncio import Connection, ConnectionPool
from redis.exceptions import RedisError, ResponseError

from games.live.store import StoreUnavailable

TIMEOUT_S = 2

Argument = bytes | str | int


class RedisPipe:
    def __init__(self, url: str) -> None:
        self._pool = ConnectionPool.from_url(url, socket_timeout=None, protocol=2)  # only to read the address
        self._connection: Connection | None = None
        self._connecting = asyncio.Lock()
        self._replies: deque[asyncio.Future[Any]] = deque()
        self._reader: asyncio.Task[None] | None = None

    async def call(self, *command: Argument) -> Any:
        """Raises ResponseError if Redis refuses the command, and StoreUnavailable if it does not answer."""
        connection = self._connection or await self._connect()
        self._replies.append(reply := asyncio.get_running_loop().create_future())
        try:
            with suppress(RedisError):
                await connection.send_packed_command(pack_command(command), check_health=False)  # type: ignore[arg-type]
        finally:
            # After a broken send redis-py would reconnect by itself, and the replies would be out of step.
            if self._reader and self._connection is connection and not connection.is_connected:
                self._connection = None
                self._reader.cancel()
        return await reply

    async def close(self) -> None:
        if self._reader:
            self._reader.cancel()
            await asyncio.wait([self._reader])

    async def _connect(self) -> Connection:
        try:
            async with asyncio.timeout(TIMEOUT_S), self._connecting:
                if not self._connection:
                    connection = self._pool.make_connection()
                    await connection.connect()
                    self._connection, self._reader = connection, asyncio.create_task(self._read(connection))
                    self._watch(self._reader, None)
                return self._connection
        except (RedisError, OSError) as error:
            raise StoreUnavailable(f"Redis: {str(error) or 'no answer'}") from error

    async def _read(self, connection: Connection) -> None:
        cause: object = "no answer"
        try:
            while True:
                try:
                    answer = await connection.read_response(disconnect_on_error=False)
                except ResponseError as refusal:
                    answer = refusal
                if not (reply := self._replies.popleft()).done():
                    reply.set_exception(answer) if isinstance(answer, ResponseError) else reply.set_result(answer)
        except RedisError as error:
            cause = error
        finally:
            self._connection = None
            while self._replies:
                if not (reply := self._replies.popleft()).done():
                    reply.set_exception(StoreUnavailable(f"Redis: {cause}"))
            await connection.disconnect(nowait=True)

    def _watch(self, reader: asyncio.Task[None], oldest: asyncio.Future[Any] | None) -> None:
        """One timer for all commands: the connection is given up when the same reply is still awaited next time."""
        if reader.done():
            return
        if self._replies and self._replies[0] is oldest:
            reader.cancel()
        else:
            oldest = self._replies[0] if self._replies else None
            asyncio.get_running_loop().call_later(TIMEOUT_S, self._watch, reader, oldest)
