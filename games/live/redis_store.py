"""Table logs in Redis, for any number of processes. Each operation is one script, and so atomic."""

from collections.abc import Collection, Sequence
from hashlib import sha1
from typing import Any

import msgspec
from redis.exceptions import ResponseError

from games.live.redis_pipe import Argument, RedisPipe
from games.live.store import (
    ID_LENGTH,
    LEASE_MS,
    NEVER,
    PRESENCE_MS,
    Head,
    Missed,
    Pulse,
    Row,
    Store,
    StoreUnavailable,
    group_of,
    rows_message,
)

# Every script takes the key prefix first. `due` is a sorted set of tables by time, and `marked` a hash of table to seq.
PRELUDE = f"""
local function key(name) return ARGV[1] .. name end
local function now()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end
local function missed(log, seq, id)
  local rows = redis.call('LRANGE', log, math.max(seq - 1, 0), -1)
  if not rows[1] or string.sub(rows[1], 1, {ID_LENGTH}) ~= id then return {{redis.call('LRANGE', log, 0, -1), 1}} end
  table.remove(rows, 1)
  return #rows > 0 and {{rows, 0}}
end
local function set_due(name, due)
  if due == '{NEVER}' then redis.call('ZREM', key('due'), name)
  elseif due ~= '' then redis.call('ZADD', key('due'), due, name) end
end
"""
SCRIPTS = {
    "check": "redis.call('SET', key('check'), 1, 'EX', 10)",
    "create": """
        redis.call('RPUSH', key('log:' .. ARGV[2]), ARGV[3])
        set_due(ARGV[2], ARGV[4])
    """,
    "read": "return redis.call('LRANGE', key('log:' .. ARGV[2]), 0, -1)",
    "append": """
        local name, seq, id, due, mark, channel, message = unpack(ARGV, 2, 8)
        local log = key('log:' .. name)
        local conflict = missed(log, seq, id)
        if conflict then return conflict end
        local length = redis.call('RPUSH', log, unpack(ARGV, 9))
        set_due(name, due)
        if mark == '1' then redis.call('HSET', key('marked'), name, length) end
        -- One subscriber is the process that appends, and most tables have no other.
        if redis.call('PUBSUB', 'NUMSUB', channel)[2] > 1 then redis.call('PUBLISH', channel, message) end
    """,
    "poll": f"""
        local name, seq, id, due = unpack(ARGV, 2, 5)
        local presence, time = key('presence:' .. name), now()
        local behind = missed(key('log:' .. name), seq, id)
        if not behind then set_due(name, due) end
        for i = 6, #ARGV do redis.call('ZADD', presence, time + {PRESENCE_MS}, ARGV[i]) end
        redis.call('ZREMRANGEBYSCORE', presence, 0, time)
        redis.call('PEXPIRE', presence, {PRESENCE_MS})
        local hosted = redis.call('EXISTS', key('lease:' .. name))
        return {{time, behind or 0, redis.call('ZRANGE', presence, 0, -1), hosted}}
    """,
    "lease": f"""
        local host, time, leased = ARGV[2], now(), {{}}
        local function take(name)
          local lease = key('lease:' .. name)
          if redis.call('EXISTS', key('log:' .. name)) == 0 then return set_due(name, '{NEVER}') end
          if (redis.call('GET', lease) or host) == host then
            redis.call('SET', lease, host, 'PX', {LEASE_MS})
            table.insert(leased, name)
          end
          redis.call('ZADD', key('due'), 'XX', time + redis.call('PTTL', lease), name)
        end
        for i = 4, #ARGV do take(ARGV[i]) end
        for _, name in ipairs(redis.call('ZRANGEBYSCORE', key('due'), 0, time, 'LIMIT', 0, ARGV[3])) do take(name) end
        redis.call('SET', key('host'), 1, 'PX', {LEASE_MS})
        return {{time, leased}}
    """,
    "has_host": "return redis.call('EXISTS', key('host'))",
    "marked": "return redis.call('HKEYS', key('marked'))",
    "unmark": """
        local name, seq, expire = unpack(ARGV, 2, 4)
        local log = key('log:' .. name)
        local mark = math.min(redis.call('HGET', key('marked'), name) or 0, redis.call('LLEN', log))
        if mark <= tonumber(seq) then redis.call('HDEL', key('marked'), name) end
        if expire ~= '' then redis.call('PEXPIRE', log, expire) end
    """,
    "gone": """
        local gone = {}
        for i = 2, #ARGV do
          if redis.call('EXISTS', key('log:' .. ARGV[i])) == 0 then table.insert(gone, ARGV[i]) end
        end
        return gone
    """,
}
DIGESTS = {name: sha1((PRELUDE + body).encode()).hexdigest() for name, body in SCRIPTS.items()}


class RedisStore(Store):
    def __init__(self, url: str, prefix: str) -> None:
        """`prefix` is the channel layer's too."""
        super().__init__()
        self._redis, self._prefix = RedisPipe(url), prefix

    @property
    def connections_made(self) -> int:
        return self._redis.connections_made

    async def check(self) -> None:
        await self._run("check")

    async def create(self, table_id: str, row: Row, due: int) -> None:
        await self._run("create", table_id, row, due)

    async def read(self, table_id: str) -> list[Row]:
        return await self._run("read", table_id)

    async def append(
        self, table_id: str, head: Head, rows: Sequence[Row], due: int | None, mark: bool
    ) -> Missed | None:
        channel = f"{self._prefix}__group__{group_of(table_id)}"
        message = msgspec.msgpack.encode(rows_message(head, rows))  # as the layer would
        return _missed(await self._run("append", table_id, *head, _optional(due), int(mark), channel, message, *rows))

    async def poll(self, table_id: str, head: Head, due: int | None, connections: Collection[str]) -> Pulse:
        now, missed, present, hosted = await self._run("poll", table_id, *head, _optional(due), *connections)
        self._set_time(now)
        return Pulse(_missed(missed), set(_texts(present)), bool(hosted))

    async def lease(self, host: str, held: Collection[str], more: int) -> set[str]:
        now, leased = await self._run("lease", host, more, *held)
        self._set_time(now)
        return set(_texts(leased))

    async def has_host(self) -> bool:
        return bool(await self._run("has_host"))

    async def marked(self) -> list[str]:
        return _texts(await self._run("marked"))

    async def unmark(self, table_id: str, seq: int, expire_ms: int | None = None) -> None:
        await self._run("unmark", table_id, seq, _optional(expire_ms))

    async def gone(self, table_ids: Sequence[str]) -> list[str]:
        return _texts(await self._run("gone", *table_ids))

    async def close(self) -> None:
        await self._redis.close()

    async def _run(self, script: str, *args: Argument) -> Any:
        try:
            try:
                return await self._redis.call("EVALSHA", DIGESTS[script], 0, f"{self._prefix}:", *args)
            except ResponseError as error:
                if not str(error).startswith("NOSCRIPT"):
                    raise
                return await self._redis.call("EVAL", PRELUDE + SCRIPTS[script], 0, f"{self._prefix}:", *args)
        except (ResponseError, StoreUnavailable) as error:  # a refusal may be for lack of memory, say
            raise self._unavailable(f"Redis: {error}") from error


def _optional(number: int | None) -> int | str:
    return "" if number is None else number


def _missed(reply: Any) -> Missed | None:
    return Missed(reply[0], bool(reply[1])) if reply else None


def _texts(replies: list[bytes]) -> list[str]:
    return [reply.decode() for reply in replies]
