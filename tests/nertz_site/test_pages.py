"""The line of requests, shown with views that wait until a test lets them go."""

import asyncio
import threading

import pytest
import redis
from channels.testing import HttpCommunicator
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.http import HttpResponse
from django.urls import path

from accounts import slow_work
from accounts.hashers import ConsiderateHasher
from nertz_site.serving import pages
from tests.harness.waiting import eventually

started, let_go = [], threading.Event()


def hold(name):
    started.append(name)
    assert let_go.wait(30)
    return name


def without_redis(request):
    raise redis.ConnectionError


urlpatterns = [
    path("redis", without_redis),
    path("quick", lambda request: HttpResponse("quick")),
    path("held/<name>", lambda request, name: HttpResponse(hold(name))),
    path("password", lambda request: HttpResponse(ConsiderateHasher().encode("secret", "salt"))),
    path("file", slow_work.files.turn()(lambda request: HttpResponse(hold("file")))),
]


@pytest.fixture
async def ask(settings, monkeypatch):
    """ask(path) starts a request, and returns a task for its response."""
    settings.ROOT_URLCONF, settings.MIDDLEWARE = __name__, []
    monkeypatch.setattr(pages, "AT_ONCE", 2)
    monkeypatch.setattr(pages, "LONGEST_TURN_S", 60)
    monkeypatch.setattr(PBKDF2PasswordHasher, "encode", lambda *arguments: hold("password"))
    started.clear()
    let_go.clear()
    site, asked = pages.Pages(), []

    def ask(path, headers=()):
        browser = HttpCommunicator(site, "GET", path, headers=list(headers))
        asked.append(asyncio.create_task(browser.get_response(30)))
        return asked[-1]

    ask.site = site
    yield ask
    let_go.set()
    await asyncio.gather(*asked)


async def test_only_so_many_views_run_at_a_time_and_the_rest_wait(ask):
    asked = [ask(f"/held/{number}") for number in range(6)]
    await eventually(lambda: len(started) == 2)
    await ask("/healthz")  # which waits for nobody, so all the others have had their chance
    assert sorted(started) == ["0", "1"]
    let_go.set()
    assert [response["body"] for response in await asyncio.gather(*asked)] == [b"%d" % number for number in range(6)]


async def test_a_page_that_cannot_reach_redis_says_that_the_site_is_busy(ask):
    assert (await ask("/redis"))["status"] == 503


async def test_a_page_does_not_wait_behind_a_flood_of_refreshes(ask):
    asked = [ask("/held/refresh", [(b"hx-request", b"true")]) for _ in range(50)] + [ask("/held/page")]
    await ask("/healthz")
    let_go.set()
    await asyncio.gather(*asked)
    assert started.index("page") < 25


@pytest.mark.parametrize(("slow", "at_once"), [("password", 2), ("file", 1)])
async def test_slow_work_waits_in_its_own_line_and_holds_up_no_page(ask, slow, at_once):
    for _ in range(10):
        ask(f"/{slow}")
    await eventually(lambda: len(started) >= at_once)
    assert (await ask("/quick"))["status"] == 200
    assert started == [slow] * at_once


async def test_views_that_hang_let_the_next_one_by(ask, monkeypatch):
    monkeypatch.setattr(pages, "LONGEST_TURN_S", 0.01)
    ask("/held/a"), ask("/held/b")
    assert (await ask("/quick"))["status"] == 200


@pytest.mark.parametrize(("limit", "value"), [("MOST_WAITING", 2), ("LONGEST_WAIT_S", 0.01)])
async def test_past_its_limits_the_site_says_that_it_is_busy_and_then_recovers(ask, monkeypatch, limit, value):
    monkeypatch.setattr(pages, limit, value)
    held = [ask("/held/a"), ask("/held/b")]
    await eventually(lambda: len(started) == 2)
    refused = await ask("/quick")
    assert refused["status"] == 503 and b"The site is busy" in refused["body"]
    assert b'lang="es"' in (await ask("/quick", [(b"accept-language", b"es-MX")]))["body"]
    assert b"Retry-After" in dict(refused["headers"])
    let_go.set()
    await asyncio.gather(*held)
    assert (await ask("/quick"))["status"] == 200


async def test_a_full_line_for_passwords_says_so_too(ask, monkeypatch):
    monkeypatch.setattr(slow_work, "passwords", slow_work.Line(at_once=1, longest=1))
    first = ask("/password")
    await eventually(lambda: started)
    assert (await ask("/password"))["status"] == 503
    let_go.set()
    await first
    assert (await ask("/password"))["status"] == 200


async def test_no_view_runs_for_somebody_who_gave_up_waiting(ask):
    ask("/held/a"), ask("/held/b")
    await eventually(lambda: len(started) == 2)
    impatient = HttpCommunicator(ask.site, "GET", "/held/gone")
    await impatient.send_input({"type": "http.request"})
    await impatient.send_input({"type": "http.disconnect"})
    await impatient.wait(30)
    let_go.set()
    await ask("/quick")
    assert "gone" not in started
