import pytest
from django.contrib.auth import hashers
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.db import connection
from django.test import Client

from accounts import adapter, backends
from accounts.models import SiteSettings, User
from accounts.signals import access_changed
from accounts.views import entrance
from nertz_site import settings as site_settings
from tests.accounts.steps import NEW_PASSWORD, PASSWORD, log_in, logged_in, sign_up

pytestmark = pytest.mark.django_db


def test_signing_up_logs_in_and_goes_on_to_the_page_asked_for(client):
    assert sign_up(client, " Aunt  Bea ", next="/lobby/")["Location"] == "/lobby/"
    assert logged_in(client).username == "Aunt Bea"


def test_a_refused_sign_up_keeps_what_was_typed(client, player):
    page = sign_up(client, "zoe lee", "ZOE@example.org", password1="password", password2="password").text
    for text in ["looks too much like", "Another account has", "too common", 'value="zoe lee"', "ZOE@example.org"]:
        assert text in page


def test_the_loser_of_a_race_to_sign_up_is_told(client, player, monkeypatch):
    monkeypatch.setattr(adapter, "clean_name", lambda name, owner: name)
    assert "took that name just now" in sign_up(client, player.username).text


@pytest.mark.parametrize("name", ["Gus", "Gustav"])
def test_a_guest_who_signs_up_keeps_their_row_and_their_session(client_for, guest, announced, name):
    client = client_for(guest)
    session_key = client.session.session_key
    assert 'value="Gus"' in client.get("/accounts/signup/").text
    sign_up(client, name, "gus@example.org")
    user = logged_in(client)
    assert (user.pk, user.username, user.is_guest) == (guest.pk, name, False)
    assert client.session.session_key == session_key
    assert announced == [guest.pk]
    assert log_in(Client(), "gus@example.org").status_code == 302


def test_a_guest_with_nothing_to_keep_just_logs_in_to_another_account(client_for, guest, player, announced):
    client = client_for(guest)
    session_key = client.session.session_key
    assert "bring this guest’s games" in client.get("/accounts/login/").text
    log_in(client, player.username, "a wrong one")
    assert logged_in(client) == guest
    log_in(client, player.username)
    assert logged_in(client) == player
    assert not Session.objects.filter(pk=session_key).exists()
    assert announced == [guest.pk]


def test_a_registered_player_cannot_sign_up_over_their_account(client_for, player):
    assert sign_up(client_for(player), "Another").status_code == 302
    assert User.objects.get().username == player.username


def test_sign_up_can_be_closed(client):
    SiteSettings(registration_open=False).save()
    assert "Sign-up is closed" in sign_up(client, "Bea").text
    assert not User.objects.exists()


@pytest.mark.parametrize("typed", ["Zoë Lee", "  zoË   LEE ", "zoe lee", " ZOE@Example.org "])
def test_logging_in_forgives_case_and_spaces(client, player, typed):
    log_in(client, typed)
    assert logged_in(client) == player


def test_a_guest_has_no_password_to_guess(client, guest):
    assert "don’t match" in log_in(client, guest.username, guest.password).text


def test_a_classroom_signs_up_mistypes_and_logs_in_from_one_address():
    for pupil in range(30):
        assert sign_up(Client(), f"Pupil {pupil}").status_code == 302
        client = Client()
        assert "don’t match" in log_in(client, f"Pupil {pupil}", "mistyped").text
        assert log_in(client, f"Pupil {pupil}").status_code == 302


def test_a_flood_of_sign_ups_is_stopped(monkeypatch):
    monkeypatch.setattr(entrance, "SIGNUPS_AN_HOUR", 1)
    sign_up(Client(), "First")
    assert "Too many people" in sign_up(Client(), "Second").text
    assert User.objects.count() == 1


def test_guessing_is_stopped_however_the_name_is_spelt(client, player):
    for attempt in range(backends.FAILURES["account at address"]):
        log_in(client, ["ZOE LEE", "zoe@example.org"][attempt % 2], "a guess")
    assert "Too many wrong passwords" in log_in(client, player.username).text
    assert "Too many wrong passwords" in log_in(client, "zoelee", "x").text
    assert log_in(client, player.username, REMOTE_ADDR="192.0.2.9").status_code == 302


@pytest.mark.parametrize("address", ["/accounts/logout/", "/admin/logout/"])
def test_sockets_hear_of_a_logout_once_the_session_is_gone(client_for, administrator, no_wait_for_commit, address):
    client, heard = client_for(administrator), []

    def note(user_id, **kwargs):
        heard.append((user_id, Session.objects.count()))

    access_changed.connect(note)
    client.post(address)
    assert heard == [(administrator.pk, 0)]


def test_a_new_password_logs_out_every_other_device(client_for, player, announced):
    here, elsewhere = client_for(player), client_for(player)
    data = {"oldpassword": PASSWORD, "password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    here.post("/accounts/password/change/", data)
    assert (logged_in(here), logged_in(elsewhere), announced) == (player, None, [player.pk])


@pytest.mark.parametrize("address", ["/accounts/password/change/", "/accounts/email/"])
def test_a_guest_is_asked_to_sign_up_for_what_needs_an_account(client, client_for, guest, address):
    assert client_for(guest).get(address)["Location"] == f"/accounts/signup/?next={address}"
    assert client.get(address)["Location"] == f"/accounts/login/?next={address}"


@pytest.mark.django_db(transaction=True)
def test_the_first_administrator_logs_in_to_the_site_and_to_the_admin(client, monkeypatch):
    monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", PASSWORD)
    call_command("createsuperuser", username="admin", email="Ada@example.org", interactive=False, verbosity=0)
    log_in(client, "ada@example.org")
    assert client.get("/admin/").status_code == 200
    at_the_admin = Client()
    form, _ = at_the_admin.get("/admin/clubs/", follow=True).redirect_chain[-1]
    assert form == "/accounts/login/?next=/admin/clubs/"
    assert at_the_admin.post(form, {"login": "Admin", "password": PASSWORD}).url == "/admin/clubs/"
    assert at_the_admin.get("/admin/").status_code == 200


def test_the_admins_log_in_drops_no_guest_and_sends_no_player_in_circles(client_for, guest, player):
    User.objects.create_superuser("Chief", password=PASSWORD)
    browser = client_for(guest)
    sent = browser.post("/admin/login/", {"username": "Chief", "password": PASSWORD})
    assert (sent.url, logged_in(browser)) == ("/accounts/login/?next=/admin/", guest)
    assert client_for(player).get("/admin/", follow=True).status_code == 403


def test_a_guest_who_sends_the_sign_up_form_twice_at_once_is_signed_up_once(client_for, guest, monkeypatch):
    client, save_user = client_for(guest), adapter.AccountAdapter.save_user

    def overtaken(*args):
        monkeypatch.undo()
        sign_up(client, "Gus", "gus@example.org")
        return save_user(*args)

    monkeypatch.setattr(adapter.AccountAdapter, "save_user", overtaken)
    assert sign_up(client, "Gus", "gus@example.org").status_code == 302
    assert logged_in(client).email == "gus@example.org"


def test_a_login_holds_no_database_connection_while_it_hashes(
    transactional_db, client, default_club, settings, monkeypatch
):
    def hash_and_look(*args, **kwargs):
        held.append(connection.connection)
        return b"hash"

    held = []
    settings.PASSWORD_HASHERS = site_settings.PASSWORD_HASHERS
    monkeypatch.setattr(hashers, "pbkdf2", hash_and_look)
    User.objects.create_user("Pia", password=PASSWORD)
    log_in(client, "Pia")
    assert (logged_in(client).username, held) == ("Pia", [None, None])
