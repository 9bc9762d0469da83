"""What only the site's administrators do."""

import time
from contextlib import suppress
from typing import Any

from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _
from redis.exceptions import RedisError

from accounts import family
from accounts import services as accounts
from accounts.models import SiteSettings, User
from accounts.signals import announce_access_change
from clubs import members
from clubs.audit import record
from clubs.models import Club, Sanction
from clubs.permissions import sanctions_in
from games import kinds
from games.live.store import LogGone, StoreUnavailable
from games.models import Table
from games.services import logs, online, runtime
from moderation import powers, tasks
from moderation.acts import Act
from moderation.models import Case
from moderation.services.reasons import clean_reason

TABLES_COUNTED = 50  # of those that wait for archiving; each is read from the log
LATE_S = 90


def require_administrator(actor: User) -> None:
    powers.require(powers.is_administrator(actor), _("Only the site’s administrators can do that."))


@transaction.atomic
def change_settings(actor: User, *, registration_open: bool, notice: str) -> None:
    require_administrator(actor)
    before = SiteSettings.current()
    if registration_open != before.registration_open:
        record(None, actor, Act.OPENED_REGISTRATION if registration_open else Act.CLOSED_REGISTRATION)
    if notice != before.notice:
        record(None, actor, Act.PUT_UP_NOTICE if notice else Act.TOOK_DOWN_NOTICE, detail=notice)
    SiteSettings(registration_open=registration_open, notice=notice).save()


def close_club(club: Club, actor: User, reason: str) -> None:
    require_administrator(actor)
    members.close(club, actor, clean_reason(reason, actor))


def reset_link(user: User, actor: User, reason: str) -> str:
    require_administrator(actor)
    reason, path = clean_reason(reason, actor), accounts.reset_path(user)
    record(None, actor, Act.MADE_RESET_LINK, user, reason)
    return path


@transaction.atomic
def remove_pin(user: User, actor: User, reason: str) -> None:
    require_administrator(actor)
    record(None, actor, Act.REMOVED_PIN, user, clean_reason(reason, actor))
    if not user.family_pin:
        raise ValidationError("This player’s family mode is not locked.", "not_locked")
    family.remove_pin(user)


@transaction.atomic
def set_administrator(user: User, actor: User, reason: str, *, on: bool) -> None:
    require_administrator(actor)
    if user == actor:
        raise ValidationError("Only another administrator can change your role.", "own_role")
    if on and (user.is_guest or user.is_sample or not user.is_active):
        raise ValidationError("Only a registered player can be an administrator.", "guest")
    if on and sanctions_in(None).filter(user=user, kind=Sanction.Kind.BAN).exists():
        raise ValidationError("Lift this player’s ban first.", "player_banned")
    action = Act.MADE_ADMINISTRATOR if on else Act.DISMISSED_ADMINISTRATOR
    record(None, actor, action, user, clean_reason(reason, actor))
    User.objects.filter(pk=user.pk).update(is_staff=on, is_superuser=on)
    announce_access_change(user.pk)


@transaction.atomic
def delete_account(user: User, actor: User, reason: str) -> None:
    require_administrator(actor)
    if user.is_superuser or user.is_deleted:
        raise ValidationError("That account is an administrator’s, or has already been deleted.", "cannot_delete")
    record(None, actor, Act.DELETED_ACCOUNT, user, clean_reason(reason, actor))
    accounts.delete_account(user)


def figures() -> dict[str, Any]:
    """For the dashboard, with all clubs open. What cannot be found out is None."""
    beat_age = None
    with suppress(RedisError):
        if beat := cache.get(tasks.HEARTBEAT):
            beat_age = round(time.time() - beat)
    # A resumable table waits for days with nobody there.
    live = Table.objects.exclude(kind_name__in=kinds.names(lambda kind: kind.policy.resumable))
    return {
        "online": online.count(),
        "playing": live.filter(status=Table.Status.PLAYING).count(),
        "waiting": live.filter(status=Table.Status.WAITING).count(),
        "cases": Case.objects.filter(closed_at=None).count(),
        "beat_age": beat_age,
        "tasks": beat_age is not None and beat_age < LATE_S,
        **runtime.health(),
        **unarchived(),
    }


def unarchived() -> dict[str, Any]:
    try:
        marked, rounds = runtime.run(lambda hub: hub.store.marked()), 0
        for table in Table.objects.filter(id__in=marked[:TABLES_COUNTED]):
            with suppress(LogGone):
                rounds += max(len(logs.look(table).results) - table.rounds_played, 0)
    except StoreUnavailable:
        return {"unarchived": None}
    return {"unarchived": rounds, "marked": len(marked), "more_unarchived": len(marked) > TABLES_COUNTED}
