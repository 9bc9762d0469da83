"""A guest moves to another device by a link that works once.

A guest's password is a random value that nobody can type. Their session and their links all depend on it, so replacing
it ends them together, and nothing has to be stored.
"""

from datetime import timedelta

from django.contrib.auth import login, logout
from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.core.signing import BadSignature, TimestampSigner
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.family import require_pin_to_leave
from accounts.models import User
from accounts.signals import announce_access_change

MINUTES = 10


def token_for(guest: User) -> str:
    return _signer(guest).sign(str(guest.pk))


def guest_for(token: str) -> User | None:
    """None if the link is wrong, old or used, or its guest has signed up or logged out since."""
    pk = token.partition(":")[0]
    if not (pk.isdecimal() and len(pk) < 18):
        return None
    guest = User.objects.filter(pk=int(pk), is_guest=True, is_active=True).first()
    try:
        return guest if guest and _signer(guest).unsign(token, max_age=timedelta(minutes=MINUTES)) else None
    except BadSignature:
        return None


def move_here(request: HttpRequest, guest: User, pin: str = "") -> None:
    """Logs out the guest's old device, and whoever was on this one, whose family PIN `pin` is."""
    require_pin_to_leave(request.user, pin)
    password = make_password(None)
    if not User.objects.filter(pk=guest.pk, password=guest.password).update(password=password):
        raise ValidationError(_("That link was just used."), "link_used")
    guest.password = password
    logout(request)
    login(request, guest)
    announce_access_change(guest.pk)


def _signer(guest: User) -> TimestampSigner:
    return TimestampSigner(salt=f"move:{guest.password}")
