"""Imposing, lifting and appealing. Without a club, a sanction holds on the whole site."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.guests import suggest_name
from accounts.languages import language_of
from accounts.models import User
from accounts.services import rename, reset_name
from accounts.signals import announce_access_change, shut_out
from clubs import evasion
from clubs.audit import record
from clubs.models import Club, Sanction
from clubs.permissions import require_may_type, require_open
from clubs.scope import scope_of
from games.services import news
from games.services.rooms.keeping import remove_names_by
from moderation import powers, tasks
from moderation.acts import Act
from moderation.language import in_moderators_language
from moderation.models import Appeal
from moderation.services import conflicts
from moderation.services.reasons import clean_reason

Kind = Sanction.Kind
Ground = Sanction.Ground
DOUBLE_CLICK = timedelta(seconds=10)
ACTS = {
    Kind.WARNING: Act.WARNED,
    Kind.MUTE: Act.MUTED,
    Kind.BAR: Act.BARRED,
    Kind.BAN: Act.BANNED,
    Kind.REFUSAL: Act.REFUSED_NAME,
    Kind.RENAME: Act.RESET_NAME,
    Kind.REMOVAL: Act.REMOVED_PLAYER,
}


@contextmanager
def lock_sanctions_of(user: User, club: Club | None) -> Iterator[None]:
    """Decisions about one player take turns, and reach their open pages once they are committed."""
    with transaction.atomic(), scope_of(club):
        user.refresh_from_db(from_queryset=User.objects.select_for_update(no_key=True))
        yield
        announce_access_change(user.pk)
        news.tell_user(user.pk, "notices")
        news.tell_user(user.pk, "chat")


def impose(
    club: Club | None,
    actor: User,
    user: User,
    kind: Kind,
    reason: str = "",
    lasts: timedelta | None = None,
    ground: str = Ground.OTHER,
) -> Sanction:
    """`ground` is the fixed reason, and `reason` the typed one. A mute, bar or ban without `lasts` is for good."""
    if kind == Kind.RENAME:  # a name belongs to the whole site
        club = None
    with lock_sanctions_of(user, club):
        reason = check(club, actor, user, kind, reason, ground)
        told = reason if powers.may_write_to(actor, user, club) else ""
        facts = {"club": club, "user": user, "kind": kind, "ground": ground, "reason": told, "by": actor}
        expires = timezone.now() + lasts if lasts and kind in Sanction.LASTING else None
        if twin := just_imposed(facts, expires):
            return twin
        sanction = Sanction.objects.create(
            **facts,
            expires=expires,
            name=user.username if kind in (Kind.REFUSAL, Kind.RENAME) else "",
            on_staff=powers.is_or_was_staff(user, club),
            address=evasion.last_address(user) if kind == Kind.BAN else "",
        )
        if kind in (Kind.BAN, Kind.REFUSAL):
            conflicts.void_matches_between(actor, user, club)
        if kind == Kind.RENAME:
            with language_of(user):
                reset_name(user, suggest_name())
            remove_names_by(user)
        if kind == Kind.BAN:
            transaction.on_commit(lambda: tasks.vacate_seats.delay(user.pk), robust=True)
            shut_out.send(User, user_id=user.pk, club_id=club.pk if club else None)
        record(club, actor, ACTS[kind], user, log_detail(sanction, reason), sanction=sanction.pk, ground=ground)
        return sanction


def log_detail(sanction: Sanction, typed_reason: str) -> str:
    """How long it lasts and why, for the audit log."""
    with in_moderators_language():
        term = f"For {sanction.time_left}. " if sanction.expires else "Permanently. "
        return (term if sanction.lasts else "") + sanction.reason_with(typed_reason)


def check(club: Club | None, actor: User, user: User, kind: Kind, reason: str, ground: str) -> str:
    """Refuses what `impose` would, and returns the typed reason as it would be logged."""
    require_open(actor, club)
    powers.require(kind in powers.sanctions_open_to(actor, user, club), "You can’t do that to this player.")
    if user.is_deleted:
        raise ValidationError("That account has been deleted.", "account_deleted")
    if ground not in Ground.values:
        raise ValidationError("Choose one of the reasons.", "no_reason")
    return clean_reason(
        reason, actor, club, optional=ground != Ground.OTHER or not powers.may_write_to(actor, user, club)
    )


def just_imposed(facts: Mapping[str, object], expires: datetime | None) -> Sanction | None:
    same = Sanction.objects.filter(**facts, lifted_at=None, created__gt=timezone.now() - DOUBLE_CLICK)
    if expires is None:
        return same.filter(expires=None).first()
    return same.filter(expires__range=(expires - DOUBLE_CLICK, expires)).first()


def lift(sanction: Sanction, actor: User, reason: str) -> None:
    """This also grants an appeal that is waiting."""
    with reviewing(sanction, actor):
        reason = clean_reason(reason, actor, sanction.club)
        if sanction.lifted_at:
            raise ValidationError("That has already been lifted.", "already_lifted")
        sanction.lifted_at = timezone.now()
        appealed = answer_appeal(sanction, actor, reason)
        if sanction.kind == Kind.RENAME:
            give_name_back(sanction)
        with in_moderators_language():
            kind = sanction.get_kind_display().lower()
        record(log_for(sanction, appealed), actor, Act.LIFTED, sanction.user, reason, sanction=sanction.pk, kind=kind)


def give_name_back(reset: Sanction) -> None:
    """A reset that did not keep the name's spelling only lets its player take the name again."""
    since = reset.user.former_names.filter(reset_at__gte=reset.created)
    since.filter(pk__in=since.order_by("reset_at")[:1]).update(forgiven=True)
    if reset.name:
        with suppress(ValidationError):  # the word filter has come to refuse it
            rename(reset.user, reset.name)


def uphold(sanction: Sanction, actor: User, reason: str) -> None:
    with reviewing(sanction, actor):
        reason = clean_reason(reason, actor, sanction.club)
        if not answer_appeal(sanction, actor, reason):
            raise ValidationError("There’s no appeal waiting for that.", "no_appeal")
        record(log_for(sanction, appealed=True), actor, Act.REFUSED_APPEAL, sanction.user, reason, sanction=sanction.pk)


def log_for(sanction: Sanction, appealed: bool) -> Club | None:
    """A club's staff read its log, so the answer to an appeal by one of them goes into the site's."""
    return None if appealed and sanction.on_staff else sanction.club


@contextmanager
def reviewing(sanction: Sanction, actor: User) -> Iterator[None]:
    with lock_sanctions_of(sanction.user, sanction.club):
        sanction.refresh_from_db()
        require_open(actor, sanction.club)
        powers.require(powers.may_lift(actor, sanction), "You can’t change this sanction.")
        yield
        sanction.seen = False
        sanction.save()


def answer_appeal(sanction: Sanction, actor: User, answer: str) -> bool:
    """False if none was waiting."""
    told = answer if powers.may_write_to(actor, sanction.user, sanction.club) else ""
    waiting = Appeal.objects.filter(sanction=sanction, decided_at=None)
    return bool(waiting.update(decided_at=timezone.now(), decided_by=actor, answer=told))


def appeal(sanction: Sanction, user: User, text: str = "", ground: str = Appeal.Ground.OTHER) -> None:
    powers.require(sanction.user == user, _("You can only appeal for yourself."))
    with lock_sanctions_of(user, sanction.club):
        sanction.refresh_from_db()
        if text:
            require_may_type(user, sanction.club)
        if not sanction.in_force:
            raise ValidationError(_("That has already ended."), "already_ended")
        said = {"text": text, "ground": ground}
        _appeal, is_first = Appeal.objects.get_or_create(club=sanction.club, sanction=sanction, defaults=said)
        if not is_first:
            raise ValidationError(_("You’ve already appealed this. You can only appeal once."), "already_appealed")
        sanction.on_staff |= powers.is_or_was_staff(user, sanction.club)
        sanction.save(update_fields=["on_staff"])
