"""Tries, before the site starts, each kind of thing that it will ask of Redis. A PING alone proves little."""

import secrets
from collections.abc import Callable

import redis
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from redis.backoff import NoBackoff
from redis.retry import Retry

from nertz_site.serving.preflight import first_line

TIMEOUT_S = 5
SCRIPT = "redis.call('TIME'); redis.call('PUBSUB', 'NUMSUB', ARGV[1]); return redis.call('EXISTS', ARGV[1])"


def check_redis() -> None:
    patience = {"socket_connect_timeout": TIMEOUT_S, "socket_timeout": TIMEOUT_S, "retry": Retry(NoBackoff(), 0)}
    with redis.Redis.from_url(settings.REDIS_URL, **patience) as client:
        try:
            client.ping()
        except (redis.RedisError, OSError) as error:
            advice = "Start it, correct REDIS_URL, or unset that to run standalone."
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                advice = "If it has an authority of its own, add ?ssl_ca_certs=/path/to/ca.pem to REDIS_URL."
            raise ImproperlyConfigured(f"Cannot reach Redis ({first_line(error)}). {advice}") from None
        for what, attempt in NEEDS.items():
            try:
                attempt(client, f"{settings.REDIS_PREFIX}:check:{secrets.token_hex(4)}")
            except redis.RedisError as error:
                raise ImproperlyConfigured(
                    f"Redis does not let Nertz {what} ({first_line(error)}). REDIS_URL must lead to a primary that is "
                    f"no cluster and has memory left, as a user with: ~{settings.REDIS_PREFIX}:* "
                    f"&{settings.REDIS_PREFIX}* +@all -@dangerous"
                ) from None


def write(client: redis.Redis, name: str) -> None:
    client.set(name, 1, ex=TIMEOUT_S)


def run_scripts(client: redis.Redis, name: str) -> None:
    client.eval(SCRIPT, 0, name)


def use_channels(client: redis.Redis, name: str) -> None:
    channel = f"{settings.REDIS_PREFIX}__group__check"  # as the layer names them
    client.publish(channel, "")
    with client.pubsub() as subscriber:
        subscriber.subscribe(channel)
        subscriber.get_message(timeout=TIMEOUT_S)


def queue_tasks(client: redis.Redis, name: str) -> None:
    """As Celery does. A cluster refuses to wait on two lists at once."""
    queue = f"{name}:queue"
    together = client.pipeline()
    together.lpush(queue, 1)
    together.expire(queue, TIMEOUT_S)
    together.execute()
    client.brpop([queue, f"{name}:other"], TIMEOUT_S)


NEEDS: dict[str, Callable[[redis.Redis, str], None]] = {
    "write": write,
    "run scripts": run_scripts,
    "use channels": use_channels,
    "queue tasks": queue_tasks,
}
