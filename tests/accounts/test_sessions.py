"""A guest's session is their only key."""

from datetime import timedelta
from urllib.parse import quote

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts.preferences import VISITORS_COOKIE, preferences_of
from accounts.sessions import RENEWED_ON, SHARED_COOKIE_NAME
from tests.accounts.steps import log_in, logged_in
from tests.harness.player import Player

pytestmark = pytest.mark.usefixtures("default_club")


def as_stored_by_0_1(client):
    session = client.session
    del session[RENEWED_ON]
    session.save()
    Session.objects.update(expire_date=timezone.now() + timedelta(days=3))


def test_a_visit_starts_the_sessions_year_again_and_at_most_once_a_day(client_for, guest, settings):
    client = client_for(guest)
    as_stored_by_0_1(client)
    assert client.get("/").cookies[settings.SESSION_COOKIE_NAME]["max-age"] == 365 * 86400
    assert Session.objects.get().expire_date > timezone.now() + timedelta(days=364)
    assert settings.SESSION_COOKIE_NAME not in client.get("/").cookies


def test_a_session_that_is_to_end_with_the_browser_still_does(client, player, settings):
    log_in(client, player.username)
    as_stored_by_0_1(client)
    assert client.get("/").cookies[settings.SESSION_COOKIE_NAME]["max-age"] == ""


def test_a_cookie_from_0_1_still_works_and_moves_to_the_sites_own_name(client_for, guest, settings):
    client = client_for(guest)
    as_stored_by_0_1(client)
    client.cookies[SHARED_COOKIE_NAME] = client.cookies.pop(settings.SESSION_COOKIE_NAME).value
    assert client.get("/").wsgi_request.user == guest
    client.cookies[SHARED_COOKIE_NAME] = "set-by-another-site"
    assert client.get("/").wsgi_request.user == guest


def test_another_sites_cookie_is_left_alone(client):
    client.cookies[SHARED_COOKIE_NAME] = "set-by-another-site"
    for response in (client.get("/"), client.post("/play/"), client.post("/accounts/logout/")):
        assert SHARED_COOKIE_NAME not in response.cookies


def test_two_sites_on_one_host_each_keep_their_guest(site, full_site):
    browser = Player(site.url)
    browser.post("/play/friends/", name="Harbor Guest")
    browser.url = full_site.url
    browser.post("/play/friends/", name="Valley Guest")
    for url, name in [(site.url, "Harbor Guest"), (full_site.url, "Valley Guest")]:
        browser.url = url
        assert name in browser.get("/accounts/settings/")


def test_a_slow_request_from_before_a_log_in_does_not_delete_the_new_cookie(client, settings):
    client.cookies[settings.SESSION_COOKIE_NAME] = "replaced-by-the-log-in"
    assert settings.SESSION_COOKIE_NAME not in client.get("/").cookies


def test_logging_out_deletes_the_cookie(client_for, guest, settings):
    assert client_for(guest).post("/accounts/logout/").cookies[settings.SESSION_COOKIE_NAME].value == ""


@pytest.mark.parametrize(("cookie", "large"), [('{"large_print": true}', True), ('{"theme": 1}', False), ("{", False)])
def test_a_new_guest_keeps_the_preferences_chosen_while_watching(client, cookie, large):
    client.cookies[VISITORS_COOKIE] = quote(cookie)
    client.post("/play/")
    assert preferences_of(logged_in(client))["large_print"] == large


def test_a_watchers_preferences_do_not_replace_an_accounts_own(client, player):
    player.preferences = {"theme": "light"}
    player.save()
    client.cookies[VISITORS_COOKIE] = quote('{"theme": "dark"}')
    log_in(client, player.username)
    assert logged_in(client).preferences == {"theme": "light"}
