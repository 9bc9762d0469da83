"""The edges of sending a form once. tests/test_sent_twice.py tries every form."""

import re
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest
from django.core.cache import cache
from django.test import Client
from redis import RedisError

from accounts import once
from accounts.models import User
from games.models import Table
from tests.accounts.steps import PASSWORD, logged_in
from tests.harness.player import Player
from tests.moderation.steps import rows


def hidden_fields(page):
    return dict(re.findall(r'name="(csrfmiddlewaretoken|once)" value="(\w+)"', page))


@pytest.fixture
def browser(default_club):
    return Client(enforce_csrf_checks=True)


@pytest.fixture
def form(browser):
    return hidden_fields(browser.get("/").text)


def test_a_first_visitors_second_tap_gets_the_same_guest_and_table_though_the_first_answer_was_lost(browser, form):
    before = deepcopy(browser.cookies)
    first = browser.post("/play/", form)
    browser.cookies = before
    assert browser.post("/play/", form)["Location"] == first["Location"]
    assert (logged_in(browser), len(rows(Table))) == (User.objects.get(), 1)


def test_a_page_from_before_becoming_a_guest_still_works(browser, form):
    browser.post("/play/", hidden_fields(browser.get("/").text))
    assert browser.post("/play/friends/", form).status_code == 302
    assert (User.objects.count(), len(rows(Table))) == (1, 2)


def test_logging_in_still_changes_the_csrf_secret(browser, form):
    User.objects.create_user("Zoe", password=PASSWORD)
    browser.post("/accounts/login/", form | {"login": "Zoe", "password": PASSWORD})
    assert browser.post("/play/", form).status_code == 403


def test_a_key_is_no_substitute_for_the_token_and_a_refused_form_can_be_sent_again(browser, form):
    assert browser.post("/play/", {"once": form["once"]}).status_code == 403
    assert browser.post("/play/", form).status_code == 302


def test_another_browser_with_the_same_fields_gets_no_copy_and_no_session(browser, form, settings):
    browser.post("/play/", form)
    other = Client(enforce_csrf_checks=True)
    for _ in ("without cookies", "with its own"):
        response = other.post("/play/", form)
        assert response.status_code == 403 and settings.SESSION_COOKIE_NAME not in response.cookies
        other.get("/")


def test_a_program_that_sends_no_key_acts_each_time(browser, form):
    for _ in range(2):
        browser.post("/play/friends/", {"csrfmiddlewaretoken": form["csrfmiddlewaretoken"]})
    assert len(rows(Table)) == 2


def test_a_repeat_that_has_waited_too_long_is_told_so_and_does_nothing(browser, form, monkeypatch):
    monkeypatch.setattr(once, "keep", lambda *arguments: None)  # as if the first were still running
    monkeypatch.setattr(once, "WAIT_S", 0)
    before = deepcopy(browser.cookies)
    browser.post("/play/", form)
    browser.cookies = before
    assert (browser.post("/play/", form).status_code, len(rows(Table))) == (409, 1)


def test_forms_from_one_address_are_limited(browser, form, monkeypatch):
    monkeypatch.setattr(once, "FORMS_A_MINUTE", 1)
    assert [browser.post("/join/", form).status_code for _ in range(2)][1] == 429


def test_a_form_that_needs_no_redis_works_without_it(browser, form, monkeypatch):
    def fail(*arguments):
        raise RedisError

    monkeypatch.setattr(cache, "add", fail)
    assert browser.post("/accounts/logout/", form).status_code == 302


def test_two_web_processes_make_one_guest_and_one_table_of_a_double_tap(full_site):
    first, second = map(Player, full_site.urls)
    form = hidden_fields(first.get("/"))
    for cookie in first.jar:
        second.jar.set_cookie(cookie)
    with ThreadPoolExecutor() as threads:
        tables = set(threads.map(lambda player: player.post("/play/friends/", **form), [first, second]))
    assert len(tables) == 1 and tables.pop().startswith("/t/")
    assert first.session == second.session
