"""A player's own family mode, and the parent's PIN that locks it. `clubs.permissions` says what the mode hides."""

import unicodedata

from django.contrib.auth.hashers import check_password, make_password
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.limits import allow
from accounts.models import FriendRequest, User
from accounts.signals import announce_access_change

PIN_DIGITS = {"least": 4, "most": 12}
WRONG_PINS_AN_HOUR = 5


def require_pin(user: User, pin: str) -> None:
    """Refuses a player whose family mode is locked, unless this is the PIN. Everybody else passes.

    Checking is slow on purpose, so call it before taking a lock.
    """
    if not user.family_pin:
        return
    if not (pin := _digits(pin)):
        raise ValidationError(_("Ask a parent to type the PIN."), "pin_needed")
    if not allow("pin", user.pk, WRONG_PINS_AN_HOUR, 3600, count=False):
        raise ValidationError(_("Too many wrong PINs. Please try again in an hour."), "too_many_pins")
    if not check_password(pin, user.family_pin):
        allow("pin", user.pk, WRONG_PINS_AN_HOUR, 3600)
        raise ValidationError(_("That isn’t the PIN."), "wrong_pin")


def require_pin_to_leave(user: User | AnonymousUser, pin: str) -> None:
    """For whatever ends this player's session on a device, which would otherwise be a way out of family mode."""
    if isinstance(user, User):
        require_pin(user, pin)


def set_family_mode(user: User, on: bool, pin: str = "") -> None:
    """Turning it off takes the PIN, if there is one, and removes it."""
    if on == user.family_mode:
        return
    if not on:
        require_pin(user, pin)
    _save(user, on, "")


def lock(user: User, new_pin: str) -> None:
    """Turns family mode on, and locks it. Requests that were sent would make friends without the PIN, so they end."""
    if user.family_pin:
        raise ValidationError(_("Family mode is already locked."), "already_locked")
    new_pin = _digits(new_pin)
    if not (new_pin.isdecimal() and PIN_DIGITS["least"] <= len(new_pin) <= PIN_DIGITS["most"]):
        raise ValidationError(_("A PIN has %(least)d to %(most)d digits."), "bad_pin", PIN_DIGITS)
    _save(user, True, make_password(new_pin))
    FriendRequest.objects.filter(sender=user).update(canceled=True)


def unlock(user: User, pin: str) -> None:
    """Removes the PIN. Family mode stays on."""
    require_pin(user, pin)
    remove_pin(user)


def remove_pin(user: User) -> None:
    """Without asking for it, as an administrator does for a parent who has forgotten it."""
    _save(user, user.family_mode, "")


def _save(user: User, on: bool, pin_hash: str) -> None:
    user.family_mode, user.family_pin = on, pin_hash
    user.save(update_fields=["family_mode", "family_pin"])
    announce_access_change(user.pk)


def _digits(pin: str) -> str:
    """The same for a PIN typed with spaces, or on a keyboard with other numerals."""
    return "".join(str(unicodedata.decimal(key, key)) for key in pin if not key.isspace())
