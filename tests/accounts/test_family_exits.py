"""A device that is logged in to a locked family mode stays so, unless a parent types the PIN."""

import pytest

from accounts import family, moving
from accounts.models import User
from accounts.services import reset_path
from tests.accounts.steps import NEW_PASSWORD, PASSWORD, log_in, logged_in

PIN = "2468"


# Each way out logs the browser in as somebody, and returns that player, the form's address and its fields.
def logging_out(browser, guest, player):
    browser.force_login(player)
    return player, "/accounts/logout/", {}


def deleting_the_account(browser, guest, player):
    browser.force_login(player)
    return player, "/accounts/delete/", {"password": PASSWORD}


def logging_in_as_another(browser, guest, player):
    browser.force_login(guest)
    return guest, "/accounts/login/", {"login": player.username, "password": PASSWORD}


def using_anothers_reset_link(browser, guest, player):
    browser.force_login(guest)
    return guest, browser.get(reset_path(player)).url, {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}


def moving_a_guest_here(browser, guest, player):
    browser.force_login(player)
    return player, f"/accounts/move/{moving.token_for(guest)}/", {}


def going_back_to_a_guest(browser, guest, player):
    guest.blocks.create(blocked=User.objects.create_user("Troll"))  # something to be asked about
    browser.force_login(guest)
    log_in(browser, player.username)
    return player, "/accounts/guest/", {"do": "return"}


@pytest.mark.parametrize(
    "way_out",
    [
        logging_out,
        deleting_the_account,
        logging_in_as_another,
        using_anothers_reset_link,
        moving_a_guest_here,
        going_back_to_a_guest,
    ],
)
def test_each_way_out_needs_the_pin(way_out, client, guest, player):
    child, address, form = way_out(client, guest, player)
    family.lock(child, PIN)
    assert 'name="pin"' in client.get(address).text
    for pin, refusal in [("", "Ask a parent"), ("1111", "isn’t the PIN")]:
        assert refusal in client.post(address, form | {"pin": pin}).text
        assert logged_in(client) == child
    client.post(address, form | {"pin": PIN})
    assert logged_in(client) != child


def test_a_locked_player_resets_their_own_password_without_the_pin_and_stays_locked(client, player):
    family.lock(player, PIN)
    client.force_login(player)
    player.refresh_from_db()
    address = client.get(reset_path(player)).url
    assert 'name="pin"' not in client.get(address).text
    client.post(address, {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD})
    assert logged_in(client).check_password(NEW_PASSWORD) and logged_in(client).family_pin
