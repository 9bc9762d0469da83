import pytest
from django.core.exceptions import ValidationError

from accounts import family

PAGE = "/accounts/family/"


def state(user):
    user.refresh_from_db()
    return user.family_mode, bool(user.family_pin)


def refusal(user, pin):
    with pytest.raises(ValidationError) as caught:
        family.require_pin(user, pin)
    return caught.value.code


def test_a_locked_family_mode_is_turned_off_only_with_the_pin(client_for, guest):
    browser = client_for(guest)
    browser.post(PAGE, {"do": "lock", "pin": "2468", "pin_again": "2468"})
    assert state(guest) == (True, True) and "2468" not in guest.family_pin
    for attempt in ({"do": "off"}, {"do": "unlock", "pin": "1111"}, {"do": "lock", "pin": "1111", "pin_again": "1111"}):
        assert browser.post(PAGE, attempt).context["problem"]
    browser.post(PAGE, {"do": "on"})
    browser.post("/accounts/settings/", {"theme": "dark"})
    assert state(guest) == (True, True)
    browser.post(PAGE, {"do": "off", "pin": " ２４ ٦٨ "})
    assert state(guest) == (False, False)


def test_without_a_pin_it_is_a_plain_switch_and_removing_the_pin_leaves_it_on(client_for, guest):
    browser = client_for(guest)
    for switch in ("on", "off"):
        browser.post(PAGE, {"do": switch})
        assert state(guest) == (switch == "on", False)
    family.lock(guest, "2468")
    browser.post(PAGE, {"do": "unlock", "pin": "2468"})
    assert state(guest) == (True, False)


@pytest.mark.parametrize(("pin", "again"), [("123", "123"), ("1" * 13, "1" * 13), ("abcd", "abcd"), ("2468", "2469")])
def test_a_pin_that_is_mistyped_or_is_no_pin_locks_nothing(client_for, guest, pin, again):
    assert "PIN" in client_for(guest).post(PAGE, {"do": "lock", "pin": pin, "pin_again": again}).context["problem"]
    assert state(guest) == (False, False)


def test_guessing_the_pin_is_stopped(guest):
    family.lock(guest, "2468")
    assert refusal(guest, "") == "pin_needed"
    assert {refusal(guest, f"000{digit}") for digit in range(family.WRONG_PINS_AN_HOUR)} == {"wrong_pin"}
    assert refusal(guest, "2468") == "too_many_pins"
