"""Each way of writing REDIS_URL either works for every part of the site, or is refused at the start in one line."""

import asyncio
import os
import runpy
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from celery import Celery
from channels_redis.pubsub import RedisPubSubChannelLayer
from django.core.cache.backends.redis import RedisCache
from django.core.exceptions import ImproperlyConfigured
from kombu.exceptions import OperationalError

from games.live.redis_store import RedisStore
from nertz_site import settings as site_settings
from nertz_site.serving.redis_check import check_redis
from tests.harness.services import RedisServer, free_port, make_certificate

USERS = {
    "least": "~nertz:* &nertz* +@all -@dangerous",  # as the manual advises
    "mute": "~* resetchannels +@all",
    "unscripted": "~* &* +@all -@scripting",
    "listless": "~* &* +@all -@list",
    "stranger": "~other:* &* +@all",
}
PASSWORD = "a,b;c+d"


@pytest.fixture(scope="module")
def server():
    """One Redis, with a plain port, a TLS port and a Unix socket."""
    with tempfile.TemporaryDirectory() as name:  # pytest's own paths are too long for a socket
        folder, tls_port = Path(name), free_port()
        certificate, key = make_certificate(folder)
        tls = ["--tls-port", tls_port, "--tls-cert-file", certificate, "--tls-key-file", key]
        with RedisServer(folder, *tls, "--tls-auth-clients", "no", "--unixsocket", folder / "sock") as server:
            for user, rules in USERS.items():
                server.call("ACL", "SETUSER", user, "on", f">{PASSWORD}", ">s@fe/#", *rules.split())
            server.places = {"plain": f"127.0.0.1:{server.port}", "tls_port": tls_port, "socket": folder / "sock"}
            server.places |= {"tls": f"127.0.0.1:{tls_port}", "ca": certificate, "password": PASSWORD}
            yield server


@pytest.fixture
def configure(server, settings, monkeypatch):
    """Returns the site's settings under that address."""

    def configure(url):
        server.call("FLUSHALL")
        monkeypatch.setitem(os.environ, "REDIS_URL", url.format(**server.places))
        loaded = runpy.run_path(site_settings.__file__)
        settings.REDIS_URL = loaded["REDIS_URL"]
        return loaded

    return configure


def cache_of(loaded):
    return RedisCache(loaded["CACHES"]["default"]["LOCATION"], loaded["CACHES"]["default"])


def queue_a_task(loaded):
    with Celery(set_as_current=False, fixups=[]) as app:
        app.config_from_object(loaded, namespace="CELERY")
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            app.send_task("anything", connection=connection, ignore_result=True)


async def use_store_and_layer(loaded):
    store = RedisStore(loaded["REDIS_URL"], "nertz")
    await store.create("t", b"row", 0)
    await store.close()
    layer = RedisPubSubChannelLayer(**loaded["CHANNEL_LAYERS"]["default"]["CONFIG"])
    await layer.group_add("all", channel := await layer.new_channel())
    hearing = asyncio.create_task(layer.receive(channel))
    async with asyncio.timeout(30):
        while not hearing.done():  # the layer does not wait for its subscriptions
            await layer.group_send("all", {"type": "hello"})
            await asyncio.wait([hearing], timeout=0.02)
    await layer.flush()


@pytest.mark.parametrize(
    ("url", "db"),
    [
        ("redis://{plain}", 0),
        ("redis://{plain}/3", 3),
        ("redis://{plain}?db=5", 5),
        ("redis://{plain}/1?health_check_interval=30&protocol=3&socket_keepalive=true&socket_timeout=0.001", 1),
        ("redis://least:{password}@{plain}/2", 2),
        ("redis://least:s%40fe%2F%23@{plain}/2", 2),
        ("unix://{socket}", 0),
        ("unix://least:{password}@{socket}?db=4", 4),
        ("rediss://least:{password}@{tls}/6?ssl_ca_certs={ca}", 6),
        ("rediss://{tls}?ssl_cert_reqs=CERT_NONE", 0),
        ("rediss://localhost:{tls_port}?ssl_ca_certs={ca}&ssl_check_hostname=false", 0),
    ],
)
async def test_every_part_reaches_the_same_database(server, configure, url, db):
    loaded = configure(url)
    check_redis()
    cache_of(loaded).set("greeting", "hello")
    queue_a_task(loaded)
    await use_store_and_layer(loaded)
    assert server.call("INFO", "keyspace").keys() == {f"db{db}"}
    server.call("SWAPDB", 0, db)
    assert {"nertz:cache:1:greeting", "nertz:celery:celery", "nertz:log:t"} <= set(server.call("KEYS", "*"))


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        ("{plain}", "not a Redis address"),
        ("redis://{plain}/five", "not a Redis address"),
        ("redis://:hunter2#x@{plain}", "%23"),
        ("redis://:12#hunter2@{plain}", "%23"),
        ("redis://:12?hunter2=x@{plain}", "%3F"),
        ("unix://run/redis.sock", "not a Redis address"),
        ("redis://hunter2@{plain}", "after a colon"),
        ("redis://{plain}?decode_responses=true", "'decode_responses'"),
        ("redis://{plain}?ssl_ca_certs={ca}", "rediss://"),
        ("redis://{plain}/99", "DB index"),
        ("redis://least:hunter2@{plain}", "invalid username-password"),
        ("redis://mute:{password}@{plain}", "use channels"),
        ("redis://unscripted:{password}@{plain}", "run scripts"),
        ("redis://listless:{password}@{plain}", "queue tasks"),
        ("redis://stranger:{password}@{plain}", "write"),
        ("rediss://{tls}", "ssl_ca_certs="),
        ("rediss://{tls}?ssl_ca_certs=/no/such/file", "No such file"),
        ("rediss://{tls}?ssl_cert_reqs=maybe", "required or none"),
    ],
)
def test_what_cannot_work_is_refused_in_one_line(configure, url, reason):
    with pytest.raises(ImproperlyConfigured, match=reason) as refusal:
        configure(url)
        check_redis()
    assert "REDIS_URL" in (line := str(refusal.value))
    assert "\n" not in line and "hunter2" not in line and PASSWORD not in line


@pytest.mark.parametrize("url", ["rediss://{tls}", "rediss://localhost:{tls_port}?ssl_ca_certs={ca}"])
def test_celery_sends_nothing_to_a_server_with_an_unknown_or_misnamed_certificate(server, configure, url):
    with pytest.raises(OperationalError, match="CERTIFICATE_VERIFY_FAILED"):
        queue_a_task(configure(url))


def test_a_processs_requests_share_a_few_connections_to_the_cache(server, configure):
    loaded = configure("redis://{plain}/9")
    caches = [cache_of(loaded) for _ in range(50)]  # as under ASGI, where each request has its own
    with ThreadPoolExecutor(10) as threads:
        list(threads.map(lambda cache: cache.set("greeting", "hello"), caches))
    assert 1 <= server.call("CLIENT", "LIST").count(" db=9 ") <= 3
