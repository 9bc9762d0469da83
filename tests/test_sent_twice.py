"""A form acts once. Every route is sent twice, in turn and at once, by a visitor, a guest and a player."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import copy, deepcopy
from functools import cache
from threading import Event
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import connections
from django.test import Client

from accounts import once
from accounts.models import User
from clubs.scope import club_scope
from games.bots.profile import Profile
from tests.accounts.steps import PASSWORD
from tests.games.tables import table_for
from tests.walker.examples import examples_of, usual_query, visits
from tests.walker.routes import AT_THE_ROOT, IN_A_CLUB, body
from tests.walker.walk import noting_writes, undone

pytestmark = pytest.mark.slow

CLUBS_OWN = {route.name for route in IN_A_CLUB}
THE_SITES_OWN = [
    route for route in AT_THE_ROOT if route.name not in CLUBS_OWN and not route.template.startswith("admin/")
]
TOKEN = "a" * 32
FORM = re.compile(r'<form [^>]*method="post".*?</form>', re.DOTALL)

# Routes that are sent twice like the rest, but need not store anything.
PAGES = {"account_data", "account_reset_password_done", "account_set_password", "metrics", "privacy"}
PAGES |= {"mod", "mod_log", "mod_players", "mod_site_log", "mod_table", "mod_tables"}
STORE_NOTHING = PAGES | {
    "join_code",  # only finds a table
    "screen_code",  # the same
    "preferences",  # takes JSON, and no form
    "ranked_give_up",  # needs a ranked match under way, which cannot be undone
}


class Views:
    """The innermost middleware. It counts the requests that get as far as a view, and can hold one up."""

    def __init__(self):
        self.runs, self.meanwhile = 0, None

    def __call__(self, get_response):
        def respond(request):
            self.runs += 1
            if meanwhile := self.meanwhile:
                self.meanwhile = None
                meanwhile()
            return get_response(request)

        return respond


views = Views()


def copy_of(browser):
    twin = Client(enforce_csrf_checks=True)
    twin.cookies, twin.handler = deepcopy(browser.cookies), browser.handler
    return twin


def in_turn(browser, address, form):
    return browser.post(address, form), browser.post(address, form)


@pytest.fixture
def at_once(monkeypatch):
    """The second request comes, with the same cookies, while the first is about to act."""
    waiting, shared = Event(), connections["default"]

    def wait_for_the_first(seconds):
        waiting.set()
        time.sleep(0.001)

    def at_once(browser, address, form):
        twin, second = copy_of(browser), []

        def send_second():
            connections["default"] = shared  # or it would not see this test's transaction
            try:
                return twin.post(address, form)
            finally:
                waiting.set()

        def start_second():
            waiting.clear()
            second.append(thread.submit(send_second))
            waiting.wait()

        views.meanwhile = start_second
        return browser.post(address, form), second[0].result()

    monkeypatch.setattr(once, "time", SimpleNamespace(monotonic=time.monotonic, sleep=wait_for_the_first))
    # Each test client turns this check off and on again around its request, so one can turn it on under the other.
    monkeypatch.setattr(shared, "close_if_unusable_or_obsolete", lambda: None)
    shared.inc_thread_sharing()
    with ThreadPoolExecutor(1) as thread:
        yield at_once
    shared.dec_thread_sharing()


@pytest.fixture
def send_twice(at_once, client_for, settings):
    """send_twice(user, route, world) checks that the second time does nothing, and gets the first time's answer.
    It returns whether the form did its work."""
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, f"{__name__}.views"]
    settings.MAIL_ENABLED = True

    @cache
    def browser_of(user):
        browser = Client(enforce_csrf_checks=True)
        browser.cookies = client_for(user).cookies
        browser.cookies[settings.CSRF_COOKIE_NAME] = TOKEN
        return browser

    def send_twice(user, route, world):
        browser, worked = browser_of(user), False
        for send in (in_turn, at_once):
            with undone(browser):
                own = with_new_table(world) if {"table_id", "room_key"} & route.parameters else world
                visit = prepared_visit(route, own, user)
                address = f"{visit.address}?{urlencode(usual_query(world))}"
                log, views.runs = own.log(), 0
                with noting_writes() as written:
                    first, second = send(browser, address, visit.form | {"csrfmiddlewaretoken": TOKEN, "once": "tap"})
                assert first.status_code < 500 and second.status_code == first.status_code, address
                if first.status_code >= 400:  # not this user's form
                    return False
                assert (views.runs, seen(second)) == (1, seen(first)), address
                told = {message.level for message in messages.get_messages(first.wsgi_request)}
                worked = messages.ERROR not in told and bool(written or own.log() != log)
        return worked

    return send_twice


def forms_among(routes, world):
    """The routes that take a POST."""
    browser = Client()
    browser.force_login(world.owner)
    spare = with_new_table(world)
    for route in routes:
        with undone(browser):
            takes_post = browser.post(next(visits(route, spare)).address).status_code != 405
        if takes_post:
            yield route


def seen(response):
    return response.content, response.get("Location"), response.cookies


def prepared_visit(route, world, user):
    parameters = None
    if user and (prepare := examples_of(route, world)[0].prepare):
        with club_scope(world.club), suppress(ValidationError):  # not everybody can be in that position
            parameters = prepare(world, User.objects.get(pk=user.pk))
    return next(visits(route, world, **parameters or {}))


def with_new_table(world):
    """A live table's log cannot be undone, so each try has a table of its own."""
    own = copy(world)
    with club_scope(world.club):
        own.table = table_for(world.club, world.owner, world.player, world.member, bots=[Profile(3)], size=5)
    own.room = own.table.room
    return own


def test_every_form_of_a_club_and_of_the_site_acts_once(
    world_in, club, guest, outsider, administrator, enrol, send_twice
):
    world, idle = world_in(club), set()
    enrol(guest, club)
    world.owner.set_password(PASSWORD)
    world.owner.save()
    for route in forms_among(IN_A_CLUB + THE_SITES_OWN, world):
        worked = [send_twice(user, route, world) for user in (None, guest, world.owner)]
        others = [] if route.name in STORE_NOTHING else [world.player, world.member, outsider, administrator]
        if not any(worked) and not any(send_twice(user, route, world) for user in others):
            idle.add(route.name)
    assert idle - STORE_NOTHING == set(), "Give each of these forms an example that works, in tests/walker/examples.py."


def test_every_form_that_makes_a_visitor_a_guest_acts_once(world_in, default_club, send_twice):
    world = world_in(default_club)
    routes = forms_among([route for route in AT_THE_ROOT if route.name in CLUBS_OWN], world)
    worked = {route.name for route in routes if send_twice(None, route, world)}
    assert worked >= {"lesson", "new_table", "play_challenge", "play_friends", "play_now", "quick_join", "sit"}


def test_every_form_on_every_page_has_a_key(world_in, club, owner, client_for):
    User.objects.filter(pk=owner.pk).update(is_staff=True, is_superuser=True)
    browser, world = client_for(owner), world_in(club)
    addresses = [next(visits(route, world)).address for route in IN_A_CLUB + THE_SITES_OWN]
    addresses.append(f"/admin/accounts/user/{owner.pk}/change/")
    forms = [(address, form) for address in addresses for form in FORM.findall(body(browser.get(address)))]
    assert len(forms) > 30
    assert [address for address, form in forms if 'name="once"' not in form] == []
