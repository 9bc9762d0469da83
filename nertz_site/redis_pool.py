"""The cache's connections to Redis."""

import threading
from functools import cache
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

CONNECTIONS = 3
TIMEOUT_S = 5

_making = threading.Lock()


class SharedPool(redis.BlockingConnectionPool):
    """One pool for the whole process. Under ASGI, Django asks for a new one in every request."""

    @classmethod
    def from_url(cls, url: str, **options: Any) -> "SharedPool":
        with _making:  # or two first requests would each make one
            return cls._made_once(url, **options)

    @classmethod
    @cache
    def _made_once(cls, url: str, **options: Any) -> "SharedPool":
        return super().from_url(
            url,
            max_connections=CONNECTIONS,
            timeout=TIMEOUT_S,
            socket_timeout=TIMEOUT_S,
            socket_connect_timeout=TIMEOUT_S,
            # A retry connects anew. That gets past an idle time-out, and past a primary that a failover has demoted.
            retry=Retry(NoBackoff(), 1, supported_errors=(redis.ReadOnlyError, redis.ConnectionError)),
            **options,
        )
