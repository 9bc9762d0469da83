"""Changes to an account, for the player's own pages and for administrators alike."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from allauth.account.forms import default_token_generator
from allauth.account.models import EmailAddress
from allauth.account.utils import user_pk_to_url_str
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import names
from accounts.models import DELETED_NAME, Block, FormerName, QueuedMail, User
from accounts.preferences import preferences_of
from accounts.signals import account_deleted, announce_access_change, collect_data, guest_name_wanted, names_changed
from accounts.text import name_key


def clean_name(name: str, owner: User | None = None) -> str:
    """The name as it would be stored, if `owner` or a new player may have it as a registered player."""
    name = _well_spelled(name, owner)
    holder = User.objects.filter(name_key=name_key(name), is_guest=False).first()
    if holder and holder != owner:
        params = {"free": numbered(name)}
        if holder.username.casefold() == name.casefold():
            raise ValidationError(_("That name is taken. How about %(free)s?"), "name_taken", params)
        raise ValidationError(
            _("That name looks too much like another player’s. How about %(free)s?"), "name_alike", params
        )
    _check_allowed(name, owner)
    return name


def clean_guest_name(name: str, owner: User | None = None) -> str:
    """The same for a guest, who may have the name of anybody who is not at their table."""
    name = _well_spelled(names.without_mark(name), owner)
    _check_allowed(name, owner)
    if owner and name_key(name) != owner.name_key:
        guest_name_wanted.send(User, guest=owner, name=name)
    return name


def _well_spelled(name: str, owner: User | None) -> str:
    name = names.tidy(name)
    if not (owner and name == owner.username):
        names.check_spelling(name)
    return name


def _check_allowed(name: str, owner: User | None) -> None:
    if owner and name == owner.username:
        return
    resets = FormerName.objects.filter(Q(as_guest=False) | Q(user=owner), key=name_key(name))
    if resets.exclude(forgiven=True, user=owner).exists():
        raise ValidationError(_("A moderator removed that name. Please choose another."))
    names.check_wording(name)


def is_free(name: str) -> bool:
    """Whether nobody has it or has lost it, not even a guest."""
    key = name_key(name)
    return not (User.objects.filter(name_key=key).exists() or FormerName.objects.filter(key=key).exists())


def numbered(name: str) -> str:
    """A free name made of this one and a number."""
    ceiling = 10
    while not is_free(candidate := f"{name[: names.MAX_LENGTH - 7].strip()} {2 + secrets.randbelow(ceiling - 2)}"):
        ceiling *= 3
    return candidate


@contextmanager
def claiming_a_name() -> Iterator[None]:
    """Of two people who save one name at once, the second is told so."""
    try:
        with transaction.atomic():
            yield
    except IntegrityError:
        raise ValidationError(_("Somebody took that name just now. Please choose another.")) from None


def rename(user: User, name: str) -> None:
    name = clean_guest_name(name, user) if user.is_guest else clean_name(name, user)
    if name != user.username:
        old_key = user.name_key
        with claiming_a_name():
            User.objects.filter(pk=user.pk).update(username=name, name_key=name_key(name))
            announce_names(old_key, name_key(name))
        user.refresh_from_db(fields=["username", "name_key", "has_namesake"])
        announce_access_change(user.pk)


def announce_names(*keys: str) -> None:
    """After these name keys were taken or given up: marks or unmarks their guests, and tells the tables."""
    for key in keys:
        User.objects.mark_namesakes(key)
    transaction.on_commit(lambda: names_changed.send(User, keys=keys), robust=True)


@transaction.atomic
def reset_name(user: User, name: str) -> None:
    user.former_names.update_or_create(key=user.name_key, defaults={"as_guest": user.is_guest, "forgiven": False})
    rename(user, name)


@transaction.atomic
def set_address(user: User, email: str) -> None:
    """Replaces the player's one e-mail address with an unconfirmed one, or with none."""
    EmailAddress.objects.filter(user=user).delete()
    user.email = email = User.objects.normalize_email(email)
    user.save(update_fields=["email"])
    if email:
        EmailAddress.objects.create(user=user, email=email, primary=True)


def reset_path(user: User) -> str:
    """Where this player can choose a new password, once. The administrator hands the link over."""
    if user.is_guest or user.is_sample or not user.is_active:
        raise ValidationError(f"{user} is a guest, a sample player or a closed account, and has no password to reset.")
    key = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
    return reverse("account_reset_password_from_key", kwargs=key)


def personal_data(user: User) -> dict[str, Any]:
    data: dict[str, Any] = {
        "account": {
            "name": user.username,
            "reset_names": list(user.former_names.values_list("key", flat=True)),
            "email": user.email,
            "guest": user.is_guest,
            "joined": user.date_joined,
            "last_login": user.last_login,
            "family_mode": user.family_mode,
            "language": user.language,
            "browser_language": user.browser_language,
        },
        "preferences": preferences_of(user),
        "blocked": [{"name": str(b.blocked), "since": b.created_at} for b in user.blocks.select_related("blocked")],
    }
    for _receiver, sections in collect_data.send(sender=User, user=user):
        data |= cast(dict[str, Any], sections)
    return data


@transaction.atomic
def delete_account(user: User) -> None:
    """Leaves a blank, nameless row, so that other players' histories stay whole."""
    blank = User(pk=user.pk, username=f"{DELETED_NAME} #{user.pk}", is_active=False, deleted_at=timezone.now())
    blank.is_guest, blank.is_sample = user.is_guest, user.is_sample
    blank.set_unusable_password()
    blank.save()
    User.objects.mark_namesakes(user.name_key)
    user.refresh_from_db()
    user.former_names.all().delete()
    user.groups.clear()
    user.user_permissions.clear()
    EmailAddress.objects.filter(user=user).delete()
    QueuedMail.objects.filter(user=user).delete()
    Block.objects.filter(Q(blocker=user) | Q(blocked=user)).delete()
    account_deleted.send(sender=User, user=user)
    announce_access_change(user.pk)
