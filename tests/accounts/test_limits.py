import time
from contextlib import nullcontext

import pytest
from allauth.core.internal import ratelimit

from accounts.limits import allow, client_address


@pytest.fixture(params=["memory", pytest.param("redis", marks=pytest.mark.slow)])
def any_cache(request, settings):
    if request.param == "redis":
        backend, url = "django.core.cache.backends.redis.RedisCache", request.getfixturevalue("redis_url")
        settings.CACHES = {"default": {"BACKEND": backend, "LOCATION": url, "KEY_PREFIX": request.node.name}}


def test_a_limit_holds_for_one_action_and_one_person(any_cache):
    assert allow("knock", 1, 2, 60, count=False)
    assert [allow("knock", 1, 2, 60) for _ in range(3)] == [True, True, False]
    assert not allow("knock", 1, 2, 60, count=False)
    assert allow("knock", "some one", 2, 60)
    assert allow("ring", 1, 2, 60)


def test_a_limit_lifts_when_its_window_closes(monkeypatch):
    assert [allow("knock", 1, 1, 60) for _ in range(2)] == [True, False]
    later = time.time() + 61
    monkeypatch.setattr(time, "time", lambda: later)
    assert allow("knock", 1, 1, 60)


@pytest.mark.parametrize(
    ("page", "limit"), [("login", 300), ("signup", 300), ("password/reset", 60), ("password/reset/key/1-x", 120)]
)
def test_a_classroom_sends_a_form_all_at_once_up_to_its_limit(client, default_club, monkeypatch, page, limit):
    monkeypatch.setattr(ratelimit, "cache_lock", lambda key: nullcontext(False))  # a classmate's request holds it
    address = f"/accounts/{page}/"
    name = client.get(address).resolver_match.url_name
    for _ in range(limit - 1):
        allow(name, "127.0.0.1", limit, 60)
    assert [client.post(address).status_code for _ in range(2)] == [200, 429]


@pytest.mark.parametrize(
    ("proxies", "forwarded", "expected"),
    [
        (0, "192.0.2.1", "127.0.0.1"),
        (1, "", "127.0.0.1"),
        (1, "192.0.2.1, 192.0.2.2", "192.0.2.2"),
        (2, "192.0.2.1, 192.0.2.2, 192.0.2.3", "192.0.2.2"),
        (2, "192.0.2.1", "192.0.2.1"),
        (1, "nonsense", "127.0.0.1"),
        (1, "2001:db8::1:2", "2001:db8::"),
        (1, "::ffff:192.0.2.1", "192.0.2.1"),
    ],
)
def test_only_trusted_proxies_name_the_client(rf, settings, proxies, forwarded, expected):
    settings.TRUSTED_PROXIES = proxies
    assert client_address(rf.get("/", headers={"X-Forwarded-For": forwarded})) == expected
