"""Listening to channel-layer groups without a consumer."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

from channels.layers import BaseChannelLayer
from redis.exceptions import RedisError

from games.live.store import StoreUnavailable

logger = logging.getLogger(__name__)


@asynccontextmanager
async def running(work: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    """Runs the work beside the block, and not beyond it."""
    task = asyncio.create_task(work)
    try:
        await asyncio.sleep(0)  # a task that is cancelled before its first step runs none of its clean-up
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])
        if not task.cancelled() and (error := task.exception()):
            logger.error("Background work failed", exc_info=error)


@asynccontextmanager
async def listening(
    layer: BaseChannelLayer, groups: Sequence[str], handle: Callable[[dict[str, Any]], Awaitable[None]]
) -> AsyncIterator[None]:
    async def pump() -> None:
        while True:
            message = await layer.receive(channel)
            try:
                await handle(message)
            except Exception:
                logger.exception("A message to %s failed", groups)

    async with _reaching_redis():
        channel = await layer.new_channel()
    async with running(pump()):
        try:
            async with _reaching_redis():
                for group in groups:
                    await layer.group_add(group, channel)
            yield
        finally:
            for group in groups:
                with suppress(RedisError, OSError):
                    await layer.group_discard(group, channel)


@asynccontextmanager
async def _reaching_redis() -> AsyncIterator[None]:
    try:
        yield
    except (RedisError, OSError) as error:
        raise StoreUnavailable(f"Redis: {error}") from error
