"""A ban follows the browser, and for a day keeps new guests from that address off public tables."""

from datetime import timedelta

import pytest
from django.apps import apps
from django.contrib.auth import get_user
from django.core.cache import cache
from django.db.models import F
from django.test import Client

from accounts.models import User
from clubs import joining
from clubs.models import BanLink, Sanction
from clubs.permissions import why_cannot_play
from clubs.scope import all_clubs
from games.models import Table
from games.services import logs, runtime
from moderation import tasks
from moderation.services import sanctions
from tests.games.tables import table_for
from tests.moderation.steps import rows, told

SCHOOL, ELSEWHERE = "203.0.113.7", "198.51.100.1"
PASSWORD = "thirteen cards"


@pytest.fixture(autouse=True)
def copied_on_request(monkeypatch):
    monkeypatch.setattr(runtime, "_report_marked", lambda table_id: None)  # its thread cannot see this transaction


def browser_at(address):
    return Client(REMOTE_ADDR=address)


def plays(browser, path="/play/", **form):
    return "/t/" in browser.post(path, form).get("Location", "")


def sits(browser, table):
    browser.post(f"{table.url}sit/")
    return get_user(browser).pk in [seat.user for seat in logs.look(table).seats]


@pytest.fixture
def trolls_browser(default_club):
    browser = browser_at(SCHOOL)
    assert plays(browser)
    return browser


@pytest.fixture
def ban(trolls_browser, administrator):
    return sanctions.impose(None, administrator, get_user(trolls_browser), "ban", "Private words", timedelta(days=7))


@pytest.fixture
def public_table(default_club, outsider):
    return table_for(default_club, outsider, size=8, public=True)


@pytest.mark.parametrize("way_out", ["/accounts/logout/", "/accounts/delete/"])
def test_a_ban_follows_the_browser_into_each_new_account_until_it_is_lifted(
    trolls_browser, ban, administrator, way_out
):
    trolls_browser.defaults["REMOTE_ADDR"] = ELSEWHERE
    for _ in range(7):  # more than the browser remembers
        trolls_browser.post(way_out)
        refusal = told(trolls_browser.post("/play/"))
        assert "A player who used this browser is banned" in refusal and "Private words" not in refusal
    trolls_browser.post(way_out)
    trolls_browser.post("/accounts/signup/", {"username": "Fresh", "password1": PASSWORD, "password2": PASSWORD})
    assert get_user(trolls_browser).username == "Fresh" and not plays(trolls_browser)
    sanctions.lift(ban, administrator, "A mistake")
    assert plays(trolls_browser)


def test_a_registered_player_can_use_the_banned_players_browser(trolls_browser, ban, public_table):
    User.objects.create_user("Pupil", password=PASSWORD, date_joined=ban.created - timedelta(days=1))
    trolls_browser.post("/accounts/logout/")
    trolls_browser.post("/accounts/login/", {"login": "Pupil", "password": PASSWORD})
    assert sits(trolls_browser, public_table)


def test_a_clubs_ban_follows_the_browser_only_in_that_club(trolls_browser, club, default_club, owner):
    link = joining.create_invite(club, owner, None).get_absolute_url()
    trolls_browser.post(link)
    sanctions.impose(club, owner, get_user(trolls_browser), "ban", ground="spam")
    trolls_browser.post("/accounts/logout/")
    assert "used this browser is banned" in trolls_browser.post(link).text
    assert not why_cannot_play(get_user(trolls_browser), default_club) and plays(trolls_browser, "/lobby/quick/")


def test_for_a_day_new_guests_from_that_address_keep_to_private_tables(
    trolls_browser, administrator, default_club, outsider, public_table
):
    earlier = browser_at(SCHOOL)
    assert plays(earlier)
    sanctions.impose(None, administrator, get_user(trolls_browser), "ban", ground="spam")
    private_table = table_for(default_club, outsider, size=8)
    newcomer = browser_at(SCHOOL)
    assert "public tables today" in told(newcomer.post("/lobby/quick/")) and not sits(newcomer, public_table)
    assert (
        "public tables today"
        in newcomer.post(f"{public_table.url}chat/say/", {"phrase": "luck"}, HTTP_HX_REQUEST="true").text
    )
    assert sits(newcomer, private_table) and plays(newcomer)
    own = rows(Table, host=get_user(newcomer))[-1]
    newcomer.post(f"{own.url}public/", {"public": "True"})
    assert not rows(Table, host=get_user(newcomer), public=True)
    assert sits(earlier, public_table) and sits(browser_at(ELSEWHERE), public_table)
    with all_clubs():
        Sanction.objects.update(created=F("created") - timedelta(days=1, minutes=1))
    assert sits(newcomer, public_table) and sits(browser_at(SCHOOL), public_table)


def test_the_address_is_never_stored_in_the_clear_and_its_hash_goes_after_a_day(ban):
    assert plays(browser_at(SCHOOL)) and ban.address and BanLink.objects.exists()
    stored = [list(model._base_manager.values_list()) for model in apps.get_models()]
    assert SCHOOL not in f"{stored} {cache._cache}"
    with all_clubs():
        Sanction.objects.update(created=F("created") - timedelta(days=1, minutes=1))
    tasks.erase_old_evidence()
    assert not rows(Sanction)[0].address and not BanLink.objects.exists()
