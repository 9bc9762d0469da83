"""Imposing, lifting and appealing. Without a club, a sanction holds on the whole site."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from accounts.guests import suggest_name
from accounts.models import User
from accounts.services import reset_name
from accounts.signals import announce_access_change, shut_out
from clubs.audit import record
from clubs.models import Club, Sanction
from clubs.scope import scope_of
from games.services import news
from moderation import powers, tasks
from moderation.models import Appeal

Kind = Sanction.Kind
REASON_LENGTH = 500
DOUBLE_CLICK = timedelta(seconds=10)
VERBS = {
    Kind.WARNING: "warned",
    Kind.MUTE: "muted",
    Kind.BAR: "barred from ranked play",
    Kind.BAN: "banned",
    Kind.RENAME: "reset the name of",
    Kind.REMOVAL: "removed from a table",
}


def clean_reason(reason: str) -> str:
    reason = " ".join(reason.replace("\0", "").split())
    if not reason:
        raise ValidationError("Please give a reason.")
    if len(reason) > REASON_LENGTH:
        raise ValidationError(f"A reason can have {REASON_LENGTH} characters, and this has {len(reason)}.")
    return reason


@contextmanager
def concerning(user: User, club: Club | None) -> Iterator[None]:
    """Decisions about one player take turns, and reach their open pages once they are committed."""
    with transaction.atomic(), scope_of(club):
        user.refresh_from_db(from_queryset=User.objects.select_for_update(no_key=True))
        yield
        announce_access_change(user.pk)
        news.tell_user(user.pk, "notices")
        news.tell_user(user.pk, "chat")


def impose(
    club: Club | None, actor: User, user: User, kind: Kind, reason: str, lasts: timedelta | None = None
) -> Sanction:
    """A mute, bar or ban that is not told how long it `lasts` is for good."""
    with concerning(user, club):
        may = powers.may_rename if kind == Kind.RENAME else powers.may_act_on
        powers.require(may(actor, user, club), "You have no power over this player.")
        if user.is_deleted:
            raise ValidationError("That account has been deleted.")
        facts = {"club": club, "user": user, "kind": kind, "reason": clean_reason(reason), "by": actor}
        expires = timezone.now() + lasts if lasts and kind in Sanction.LASTING else None
        if twin := just_imposed(facts, expires):
            return twin
        sanction = Sanction.objects.create(**facts, expires=expires)
        if kind == Kind.RENAME:
            reset_name(user, suggest_name())
        if kind == Kind.BAN:
            transaction.on_commit(lambda: tasks.vacate_seats.delay(user.pk), robust=True)
            shut_out.send(User, user_id=user.pk, club_id=club.pk if club else None)
        term = f"For {sanction.time_left if expires else 'good'}. " if sanction.lasts else ""
        record(club, actor, VERBS[kind], user, term + sanction.reason)
        return sanction


def just_imposed(facts: Mapping[str, object], expires: datetime | None) -> Sanction | None:
    same = Sanction.objects.filter(**facts, lifted_at=None, created__gt=timezone.now() - DOUBLE_CLICK)
    if expires is None:
        return same.filter(expires=None).first()
    return same.filter(expires__range=(expires - DOUBLE_CLICK, expires)).first()


def lift(sanction: Sanction, actor: User, reason: str) -> None:
    """This also grants an appeal that is waiting."""
    with reviewing(sanction, actor):
        reason = clean_reason(reason)
        if sanction.lifted_at:
            raise ValidationError("That has already been lifted.")
        sanction.lifted_at = timezone.now()
        answer_appeal(sanction, reason)
        if sanction.kind == Kind.RENAME:
            since = sanction.user.former_names.filter(reset_at__gte=sanction.created)
            since.filter(pk__in=since.order_by("reset_at")[:1]).update(forgiven=True)
        record(sanction.club, actor, f"lifted a {sanction.get_kind_display().lower()} for", sanction.user, reason)


def uphold(sanction: Sanction, actor: User, reason: str) -> None:
    with reviewing(sanction, actor):
        reason = clean_reason(reason)
        if not answer_appeal(sanction, reason):
            raise ValidationError("No appeal against that is waiting.")
        record(sanction.club, actor, "refused the appeal of", sanction.user, reason)


@contextmanager
def reviewing(sanction: Sanction, actor: User) -> Iterator[None]:
    with concerning(sanction.user, sanction.club):
        powers.require(powers.may_lift(actor, sanction), "You have no power over this sanction.")
        sanction.refresh_from_db()
        yield
        sanction.seen = False
        sanction.save()


def answer_appeal(sanction: Sanction, answer: str) -> bool:
    waiting = Appeal.objects.filter(sanction=sanction, decided_at=None)
    return bool(waiting.update(decided_at=timezone.now(), answer=answer))


def appeal(sanction: Sanction, user: User, text: str) -> None:
    powers.require(sanction.user == user, "You can only appeal for yourself.")
    with concerning(user, sanction.club):
        sanction.refresh_from_db()
        if not sanction.in_force:
            raise ValidationError("That has already ended.")
        _, is_first = Appeal.objects.get_or_create(club=sanction.club, sanction=sanction, defaults={"text": text})
        if not is_first:
            raise ValidationError("You can appeal once, and you have.")
