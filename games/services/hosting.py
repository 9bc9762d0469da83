"""Starts a bot host from outside the tables' event loop."""

import asyncio
from collections.abc import Callable

from games.live.groups import running
from games.live.host import BotHost
from games.live.hub import Hub
from games.services import metrics, runtime


def start_bot_host() -> Callable[[], None]:
    """Returns the function that stops it."""

    async def host(hub: Hub) -> None:
        async with running(metrics.keep_sharing()), running(runtime.keep_connected()):
            await BotHost(hub).run()

    async def start(hub: Hub) -> asyncio.Task[None]:
        return asyncio.create_task(host(hub))

    async def stop(hub: Hub) -> None:
        task.cancel()
        await asyncio.wait([task])

    task = runtime.run(start)
    return lambda: runtime.run(stop)
