"""What becomes of a guest whose browser logs in to an account: they are merged into it, or left behind."""

from collections.abc import Sequence
from typing import cast

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.base import SessionBase
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, Model, OuterRef, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext_lazy
from django_stubs_ext import StrPromise

from accounts.family import require_pin
from accounts.models import Block, FormerName, User
from accounts.services import delete_account
from accounts.signals import announce_access_change, collect_belongings, guest_left_behind, guest_merged, shut_out

FORMER_GUEST = "former_guest"  # in the session, from the log-in until its player says whose games they are


def former_guest(session: SessionBase) -> User | None:
    """None once the question has been answered, in this session or another."""
    if FORMER_GUEST not in session:
        return None
    return _open_guests().filter(pk=session[FORMER_GUEST], offered_to=session[SESSION_KEY]).first()


def offer(guest: User, user: User | None) -> None:
    """Notes which account is to be asked about the guest. It is on the guest's row, since a session can end first."""
    User.objects.filter(pk=guest.pk).update(offered_to=user)


def guest_offered_to(user: User, preferring: User | None = None) -> User | None:
    offered = _open_guests().filter(offered_to=user)
    return (preferring and offered.filter(pk=preferring.pk).first()) or offered.first()


def belongings(guest: User) -> list[str]:
    """All that the guest has, in words."""
    found = [
        phrase
        for _receiver, phrases in collect_belongings.send(User, guest=guest)
        for phrase in cast(list[str], phrases)
    ]
    found += counted(guest.blocks.count(), ngettext_lazy("%d blocked player", "%d blocked players"))
    if guest.family_mode:
        found.append(_("Family mode, locked with a PIN") if guest.family_pin else _("Family mode"))
    return found


def counted(count: int, phrase: StrPromise) -> list[str]:
    """An `ngettext_lazy` phrase filled in for `collect_belongings`, or none if there is nothing to count."""
    return [phrase % count] if count else []


def merge(guest: User, user: User, pin: str = "") -> None:
    """Gives the account all that is the guest's. A locked account needs its PIN, as it does to join a club."""
    require_pin(user, pin)
    with transaction.atomic():
        user.refresh_from_db(from_queryset=User.objects.select_for_update(no_key=True))
        if not _open_guests().select_for_update(no_key=True).filter(pk=guest.pk).first():
            raise ValidationError(_("That guest is no longer here."), "guest_gone")
        _merge_settings(guest, user)
        guest_merged.send(User, guest=guest, user=user)
        delete_account(guest)
        User.objects.filter(pk=guest.pk).update(merged_into=user)
        shut_out.send(User, user_id=user.pk, club_id=None)  # by a block or a ban that came with the guest
        announce_access_change(user.pk)


@transaction.atomic
def leave_behind(guest: User) -> None:
    """Closes the guest. Their name stays in the matches that they played."""
    if _open_guests().filter(pk=guest.pk).update(is_active=False):
        guest.is_active = False
        guest_left_behind.send(User, user=guest)
        shut_out.send(User, user_id=guest.pk, club_id=None)
        announce_access_change(guest.pk)


def move(model: type[Model], field: str, guest: User, user: User, unique_with: Sequence[str] = ()) -> None:
    """Points a field's rows, in every club, at the account. One that the account has a twin of stays the guest's."""
    rows = model._base_manager.filter(**{field: guest})
    if unique_with:
        twins = model._base_manager.filter(**{field: user}, **{name: OuterRef(name) for name in unique_with})
        rows = rows.exclude(Exists(twins))
    rows.update(**{field: user})


def _merge_settings(guest: User, user: User) -> None:
    """The stricter family mode holds, and the account's own preferences."""
    user.has_played |= guest.has_played
    user.family_mode |= guest.family_mode
    user.family_pin = user.family_pin or guest.family_pin
    user.preferences = guest.preferences | user.preferences
    user.save(update_fields=["has_played", "family_mode", "family_pin", "preferences"])
    Block.objects.filter(blocker__in=[guest, user], blocked__in=[guest, user]).delete()
    move(Block, "blocker", guest, user, unique_with=["blocked"])
    move(Block, "blocked", guest, user, unique_with=["blocker"])
    move(FormerName, "user", guest, user, unique_with=["key"])


def _open_guests() -> QuerySet[User]:
    return User.objects.filter(is_guest=True, is_active=True)
