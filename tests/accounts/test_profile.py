import json

import pytest
from allauth.account.models import EmailAddress
from django.contrib.auth.models import AnonymousUser
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts import blocks
from accounts.blocks import block, blocked_ids, kept_apart
from accounts.models import Block, User
from accounts.preferences import preferences_of
from accounts.services import clean_name
from accounts.signals import account_deleted, collect_data
from tests.accounts.steps import PASSWORD, log_in, logged_in

pytestmark = pytest.mark.django_db
SETTINGS = "/accounts/settings/"
DEFAULTS = preferences_of(AnonymousUser())


def send(client, body):
    return client.post("/accounts/preferences/", body, content_type="application/json")


def test_a_player_changes_their_name_and_logs_in_with_it(client, client_for, player, announced):
    client_for(player).post(SETTINGS, {"name": "Zed"})
    assert announced == [player.pk]
    assert log_in(client, "zed").status_code == 302


def test_a_refused_name_stays_in_its_box_as_text(client_for, player):
    page = client_for(player).post(SETTINGS, {"name": "<b>Zed"}).text
    assert 'value="&lt;b&gt;Zed"' in page and "can’t contain" in page and "<b>" not in page


def test_the_settings_page_saves_every_preference(client_for, guest):
    client = client_for(guest)
    switches = [key for key, value in DEFAULTS.items() if value is False]
    client.post(SETTINGS, {"theme": "dark", "back": "0"} | dict.fromkeys(switches, "on"))
    assert preferences_of(logged_in(client)) == dict.fromkeys(switches, True) | {"theme": "dark", "back": 0}
    client.post(SETTINGS, {"theme": "auto", "back": ""})
    assert preferences_of(logged_in(client)) == DEFAULTS


def test_the_table_merges_preferences_one_at_a_time(client_for, guest):
    client = client_for(guest)
    assert [send(client, change).status_code for change in ({"muted": True}, {"back": 7})] == [204, 204]
    assert preferences_of(logged_in(client)) == DEFAULTS | {"muted": True, "back": 7}


@pytest.mark.parametrize(
    "body",
    ['{"back": 8}', '{"back": true}', '{"muted": 1}', '{"theme": "x"}', '{"x": 1}', "[]", "{", "[" * 1000, b"\xff"],
    ids=lambda body: repr(body)[:20],
)
def test_bad_preferences_are_refused_and_change_nothing(client_for, guest, body):
    client = client_for(guest)
    response = send(client, body)
    assert response.status_code == 400 and response.json()["error"]
    assert logged_in(client).preferences == {}


def test_a_visitor_has_nowhere_to_keep_preferences(client):
    assert send(client, {"muted": True}).status_code == 403


def test_the_download_holds_every_apps_sections_and_no_password(client_for, player, guest):
    def shelves(user, **kwargs):
        return {"shelves": [user.pk]}

    collect_data.connect(shelves)
    block(player, guest)
    response = client_for(player).get("/accounts/data/")
    data = json.loads(response.content)
    assert (data["account"]["email"], data["blocked"][0]["name"]) == (player.email, "Gus")
    assert data["shelves"] == [player.pk]
    assert player.password not in response.text


def test_deleting_leaves_a_nameless_row_and_ends_every_session(client_for, player, guest, announced):
    heard = []

    def note(user, **kwargs):
        heard.append((user.pk, str(user)))

    account_deleted.connect(note)
    here, elsewhere = client_for(player), client_for(player)
    Block.objects.create(blocker=guest, blocked=player)
    assert "isn’t your password" in here.post("/accounts/delete/", {"password": "wrong"}).text
    here.post("/accounts/delete/", {"password": PASSWORD})

    row = User.objects.get(pk=player.pk)
    assert heard == [(player.pk, "Deleted player")]
    assert not row.is_active and not row.has_usable_password()
    assert "zo" not in str(User.objects.values("username", "name_key", "email").get(pk=row.pk)).lower()
    assert not EmailAddress.objects.exists() and not Block.objects.exists()
    assert logged_in(here) is logged_in(elsewhere) is None
    assert player.pk in announced
    assert clean_name("Zoë Lee")


def test_a_guest_deletes_without_a_password_but_not_by_looking(client_for, guest):
    client = client_for(guest)
    client.get("/accounts/delete/")
    assert logged_in(client) == guest
    client.post("/accounts/delete/")
    assert User.objects.get(pk=guest.pk).is_deleted


def test_the_privacy_page_states_the_sites_own_periods(client, settings):
    settings.CHAT_DAYS = 9
    assert "9 days" in client.get("/privacy/").text


def test_a_block_works_one_way_and_keeps_both_apart(client_for, player, guest, outsider):
    client = client_for(player)
    for _ in range(2):
        assert client.post(f"/accounts/block/{guest.pk}/", {"next": "/lobby/"})["Location"] == "/lobby/"
    assert (blocked_ids(player), blocked_ids(guest), blocked_ids(AnonymousUser())) == ({guest.pk}, set(), set())
    assert kept_apart([guest.pk, player.pk, outsider.pk]) == {frozenset({player.pk, guest.pk})}
    assert kept_apart([player.pk, outsider.pk]) == set()
    client_for(guest).post(f"/accounts/unblock/{player.pk}/")
    assert "Unblock Gus" in client.get(SETTINGS).text
    assert client.post(f"/accounts/unblock/{guest.pk}/", {"next": "https://example.org/"})["Location"] == SETTINGS
    assert blocked_ids(player) == set()


@pytest.mark.parametrize(("limit", "refusal"), [("MAX_BLOCKS", "at most"), ("BLOCKS_AN_HOUR", "per hour")])
def test_blocking_oneself_or_too_many_is_refused(client_for, player, guest, monkeypatch, limit, refusal):
    monkeypatch.setattr(blocks, limit, 0)
    client = client_for(player)
    assert "block yourself" in client.post(f"/accounts/block/{player.pk}/", follow=True).text
    assert refusal in client.post(f"/accounts/block/{guest.pk}/", follow=True).text
    assert not Block.objects.exists()


def test_the_block_list_is_paged_and_costs_the_same_for_one_as_for_many(client_for, player, guest):
    client = client_for(player)
    block(player, guest)
    client.get(SETTINGS)
    with CaptureQueriesContext(connection) as one:
        client.get(SETTINGS)
    queries = len(one)
    for number in range(25):
        block(player, User.objects.create_user(f"Pest {number}"))
    with CaptureQueriesContext(connection) as many:
        assert "Page 1 of 2" in client.get(SETTINGS).text
    assert len(many) == queries


def test_somebody_without_a_password_is_led_to_the_reset_page(client_for, outsider, default_club):
    response = client_for(outsider).get("/accounts/password/change/", follow=True)
    assert (response.status_code, response.redirect_chain[-1][0]) == (200, "/accounts/password/reset/")
