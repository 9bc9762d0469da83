"""Playing without signing up. A guest is a real account that only their browser's session can reach."""

from datetime import timedelta

from django.contrib.auth import login
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import ForeignObjectRel, Q
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.limits import allow, client_address
from accounts.models import User
from accounts.names import tidy
from accounts.random_names import random_name
from accounts.services import clean_guest_name, clean_name, delete_account, is_free, numbered, rename

GUESTS_AN_HOUR = 150
RENAMES_AN_HOUR = 10
IDLE_DAYS = 30


def ensure_user(request: HttpRequest, name: str = "") -> User:
    """The visitor's account; somebody without one becomes a guest. A name, if given, is the guest's new one."""
    user, name = request.user, tidy(name)
    if not isinstance(user, User):
        return new_guest(request, name)
    if user.is_guest:
        if name:
            rename_self(user, name)
        if not user.has_played:  # Coming back puts off the expiry.
            User.objects.filter(pk=user.pk).update(last_login=timezone.now())
    return user


def new_guest(request: HttpRequest, name: str) -> User:
    name = clean_guest_name(name) if name else suggest_name()
    if not allow("guest", client_address(request), GUESTS_AN_HOUR, 3600):
        message = _("Too many new guests have come from your network. Log in, or try again in an hour.")
        raise ValidationError(message, "too_many_guests")
    user = User.objects.create_user(name, is_guest=True)
    # Logging in changes the CSRF secret, lest somebody who knew it act for the account. This account is new, and
    # pages that are open must go on working.
    secret = request.META.get("CSRF_COOKIE")
    login(request, user)
    if secret:
        request.META["CSRF_COOKIE"] = secret
    return user


def rename_self(user: User, name: str) -> None:
    name = clean_guest_name(name, user) if user.is_guest else clean_name(name, user)
    if name != user.username and not allow("rename", user.pk, RENAMES_AN_HOUR, 3600):
        message = _("You can change your name %(limit)d times per hour. Please try again later.")
        raise ValidationError(message, "too_many_renames", {"limit": RENAMES_AN_HOUR})
    rename(user, name)


def suggest_name() -> str:
    """A friendly name that nobody has."""
    name = random_name()
    return name if is_free(name) else numbered(name)


def expire_guests() -> None:
    cutoff = timezone.now() - timedelta(days=IDLE_DAYS)
    idle = User.objects.filter(
        Q(last_login__lt=cutoff) | Q(last_login=None, date_joined__lt=cutoff),
        is_guest=True,
        has_played=False,
        deleted_at=None,
    )
    for pk in list(idle.values_list("pk", flat=True)):
        with transaction.atomic():
            # Asked again, since the guest may have come back or signed up meanwhile.
            if guest := idle.select_for_update().filter(pk=pk).first():
                delete_account(guest)
                if not is_referred_to(guest):
                    guest.delete()


def is_referred_to(user: User) -> bool:
    """Whether deleting the row would touch any other, in whichever app."""
    return any(
        relation.field.model._base_manager.filter(**{relation.field.name: user}).exists()
        for relation in User._meta.get_fields(include_hidden=True)
        if isinstance(relation, ForeignObjectRel)
    )
