"""Since when the site has been up, so that nobody is timed out for an outage.

The web servers and the tasks each keep a note in the cache, which lapses when they stop.
"""

import asyncio
from contextlib import suppress
from datetime import datetime

from django.core.cache import cache
from django.utils import timezone
from redis.exceptions import RedisError

WEB, TASKS = "up-since:web", "up-since:tasks"
NOTE_EVERY_S = 5
LAPSES_AFTER_S = 30


def note(part: str) -> None:
    if not cache.touch(part, LAPSES_AFTER_S):
        cache.add(part, timezone.now(), LAPSES_AFTER_S)


def up_since() -> datetime:
    """The present moment, if a part is down."""
    now, notes = timezone.now(), cache.get_many([WEB, TASKS])
    return max(notes.get(WEB, now), notes.get(TASKS, now))


async def keep_noting() -> None:
    """Runs as long as a web process serves."""
    while True:
        with suppress(RedisError, OSError):
            await asyncio.to_thread(note, WEB)
        await asyncio.sleep(NOTE_EVERY_S)
