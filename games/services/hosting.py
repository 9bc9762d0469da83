"""Starts a bot host from outside the tables' event loop."""

import asyncio
from collections.abc import Callable

from games.live.host import BotHost
from games.live.hub import Hub
from games.services import runtime


def start_bot_host() -> Callable[[], None]:
    """Returns the function that stops it."""

    async def start(hub: Hub) -> asyncio.Task[None]:
        return asyncio.create_task(BotHost(hub).run())

    async def stop(hub: Hub) -> None:
        task.cancel()
        await asyncio.wait([task])

    task = runtime.run(start)
    return lambda: runtime.run(stop)
