"""Where each process posts what only it knows, for the others to read. A dead process's posts soon expire."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.core.cache import cache
from redis.exceptions import RedisError

POST_S = 5
PROCESS = secrets.token_hex(4)


def post(topic: str, value: object) -> None:
    with suppress(RedisError):
        cache.set(f"bulletin:{topic}:{PROCESS}", value, 3 * POST_S)
        # Two processes may overwrite each other here, and the loser is back with its next post.
        cache.set(f"bulletin:{topic}", {PROCESS, *read(topic)}, 3 * POST_S)


def read(topic: str) -> dict[str, Any]:
    """By process."""
    try:
        posts = cache.get_many([f"bulletin:{topic}:{process}" for process in cache.get(f"bulletin:{topic}", ())])
    except RedisError:
        return {}
    return {key.rpartition(":")[2]: value for key, value in posts.items()}


async def keep_posting(topic: str, current: Callable[[], object]) -> None:
    while True:
        await asyncio.to_thread(post, topic, current())
        await asyncio.sleep(POST_S)
