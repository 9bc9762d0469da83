"""The one event loop in which this process keeps its live tables, and the way into it from other threads.

In a web process that is the server's loop. A worker or a command gets one in a thread of its own.
"""

import asyncio
import logging
import threading
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from channels.layers import channel_layers
from django.conf import settings
from django.db import close_old_connections
from redis.exceptions import RedisError

from games.live.hub import Hub
from games.live.redis_failover import follow_primary
from games.live.redis_store import RedisStore
from games.live.sqlite_store import SqliteStore
from games.live.store import Store, StoreUnavailable
from games.signals import table_marked

logger = logging.getLogger(__name__)
T = TypeVar("T")

TIMEOUT_S = 15

_lock = threading.RLock()
_current: tuple[asyncio.AbstractEventLoop, Hub] | None = None


def hub() -> Hub:
    """The hub of the running loop, which hereby becomes this process's."""
    return _adopt(asyncio.get_running_loop())


def run(work: Callable[[Hub], Coroutine[Any, Any, T]]) -> T:
    """Runs the work in the tables' loop, and waits for it."""
    with _lock:
        if _current is None or _current[0].is_closed():
            loop = asyncio.new_event_loop()
            threading.Thread(target=loop.run_forever, name="tables", daemon=True).start()
            _adopt(loop)
        assert _current
        loop, hub = _current
    future = asyncio.run_coroutine_threadsafe(work(hub), loop)
    try:
        return future.result(TIMEOUT_S)
    except TimeoutError:
        future.cancel()
        raise StoreUnavailable("the tables’ event loop did not answer") from None


def publish(group: str, message: dict[str, Any]) -> None:
    """Best effort, like every delivery on the channel layer."""
    try:
        run(lambda hub: hub.layer.group_send(group, message))
    except (RedisError, OSError, StoreUnavailable) as error:
        logger.warning("Could not publish to %s: %s", group, error)


async def keep_connected() -> None:
    """Runs as long as a process serves tables."""
    tables = hub()
    if isinstance(tables.store, RedisStore):
        await follow_primary(tables.store, tables.layer)


def health() -> dict[str, bool]:
    try:
        run(lambda hub: hub.store.check())
        return {"store": True, "bot_host": run(lambda hub: hub.store.has_host())}
    except StoreUnavailable:
        return {"store": False, "bot_host": False}


def _adopt(loop: asyncio.AbstractEventLoop) -> Hub:
    global _current
    with _lock:
        if _current is None or _current[0] is not loop:
            layer = channel_layers.make_backend("default")
            store: Store
            if settings.REDIS_URL:
                store = RedisStore(settings.REDIS_URL, settings.REDIS_PREFIX)
            else:
                store = SqliteStore(settings.DATA_DIR / "tables.sqlite3", layer, fsync=settings.FSYNC_MOVES)
            _current = loop, Hub(store, layer, lambda table_id: loop.run_in_executor(None, _report_marked, table_id))
        return _current[1]


def _report_marked(table_id: str) -> None:
    # A failure is logged, and the sweep finds the mark.
    table_marked.send_robust(None, table_id=table_id)
    close_old_connections()
