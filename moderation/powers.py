"""Who may do what to whom. Administrators have power everywhere; a club's staff, over its other people, in it."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import User
from clubs.audit import Act
from clubs.models import AuditEntry, Club, JoinRequest, Membership, Role, Sanction
from clubs.permissions import (
    NotAllowed,
    Visitor,
    can_moderate,
    has_power_over,
    is_member,
    is_owner,
    role_of,
    sees_typed_text,
)
from games.models import Table, TableSeat
from games.models.chat import Message
from moderation.models import Appeal, Case

Kind = Sanction.Kind


def require(allowed: bool, refusal: str) -> None:
    if not allowed:
        raise NotAllowed(refusal, "no_power")


def is_administrator(user: Visitor) -> bool:
    return user.is_active and user.is_superuser


def moderates(user: Visitor, club: Club | None) -> bool:
    """Without a club, this is about the whole site."""
    return is_administrator(user) or (club is not None and can_moderate(user, club))


def is_staff(user: User, club: Club) -> bool:
    return user.is_superuser or role_of(user, club) in (Role.OWNER, Role.MODERATOR)


def is_or_was_staff(user: User, club: Club | None) -> bool:
    """So that an owner cannot demote a moderator in order to judge their appeal."""
    if club is None:
        return False
    in_office = Q(actor=user) | Q(target=user, code__in=[Act.PROMOTED, Act.DEMOTED])
    return is_staff(user, club) or AuditEntry.objects.filter(in_office, club=club).exists()


def works_with_typed_text(actor: Visitor, club: Club | None) -> bool:
    """Whether they read and write typed text while moderating. Family mode holds for staff, but not administrators."""
    return is_administrator(actor) or sees_typed_text(actor, club)


def may_read_words(actor: User, club: Club) -> bool:
    """A club in family mode still filters names by its list, so its owner keeps that."""
    return works_with_typed_text(actor, None if is_owner(actor, club) else club)


def may_write_to(actor: User, target: User, club: Club | None) -> bool:
    """A club's staff can send typed text only to its present members."""
    return is_administrator(actor) or (club is not None and is_member(target, club))


def is_known(user: User, club: Club) -> bool:
    """Whether they have had to do with the club. Anybody can create one, so its staff must not reach strangers."""
    return (
        is_member(user, club)
        or Case.objects.filter(club=club, subject=user).exists()
        or Message.objects.filter(club=club, author=user).exists()
        or any(model.objects.filter(club=club, user=user).exists() for model in (TableSeat, Sanction, JoinRequest))
    )


def may_act_on(actor: User, target: User, club: Club | None) -> bool:
    if target.is_superuser:
        return False
    if is_administrator(actor):
        return True
    return club is not None and not club.closed and has_power_over(actor, target, club) and is_known(target, club)


def sanctions_open_to(actor: User, target: User, club: Club | None) -> set[Kind]:
    """Only an administrator resets a name, which is site-wide. A club can only keep a former member from returning."""
    if not may_act_on(actor, target, club):
        return set()
    if is_administrator(actor):
        return set(Kind)
    return set(Kind) - {Kind.RENAME} if may_write_to(actor, target, club) else {Kind.BAN}


def may_lift(actor: User, sanction: Sanction) -> bool:
    if is_administrator(actor):
        return True
    return not only_administrators_review(sanction) and may_act_on(actor, sanction.user, sanction.club)


def only_administrators_review(sanction: Sanction) -> bool:
    """Lifting would grant a waiting appeal, so it is left to whoever decides that."""
    appeal = getattr(sanction, "appeal", None)
    if appeal and appeal.decided_at is None and appeal.is_for_administrators:
        return True
    return bool(sanction.by and sanction.by.is_superuser)


def may_overrule(actor: User, table: Table) -> bool:
    """Closing a table or voiding its match. A moderator cannot, if they, their equal or their owner sit at it.

    Nor can an owner undo a rated match of their own, which would be a way never to lose one.
    """
    if is_administrator(actor) or table.club.closed:
        return is_administrator(actor)
    people = [seat.user for seat in table.seats.select_related("user") if seat.user]
    if is_owner(actor, table.club):
        return not (table.kind.rated and actor in people)
    return can_moderate(actor, table.club) and not any(is_staff(user, table.club) for user in people)


def about_staff(person: str) -> Q:
    """The rows whose field `person` is an administrator, or on the staff of the row's club."""
    staff = Membership.objects.filter(club=OuterRef("club"), user=OuterRef(person)).exclude(role=Role.MEMBER)
    return Q(Exists(staff)) | Q(**{f"{person}__is_superuser": True})


def for_administrators() -> Q:
    """A case also passes to the administrators when its subject is promoted while it is open."""
    return Q(escalated=True) | about_staff("subject")


def appeals_for_administrators() -> Q:
    return (
        Q(club=None) | Q(sanction__by__is_superuser=True) | Q(sanction__on_staff=True) | about_staff("sanction__user")
    )


def cases_for(actor: User) -> QuerySet[Case]:
    """Those in scope that one of its moderators may read."""
    cases = Case.objects.all()
    return cases if is_administrator(actor) else cases.exclude(pk__in=cases.filter(for_administrators()))


def appeals_for(actor: User) -> QuerySet[Appeal]:
    appeals = Appeal.objects.filter(decided_at=None)
    return appeals if is_administrator(actor) else appeals.exclude(pk__in=appeals.filter(appeals_for_administrators()))
