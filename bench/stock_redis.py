"""The site's settings, with redis-py's own client in place of `RedisPipe`."""

from typing import Any

from redis.asyncio import Redis

from games.live import redis_store
from nertz_site.settings import *  # noqa: F403


class StockClient:
    connections_made = 1

    def __init__(self, url: str) -> None:
        self._client = Redis.from_url(url, socket_timeout=2)

    async def call(self, *command: Any) -> Any:
        return await self._client.execute_command(*command)


redis_store.RedisPipe = StockClient
