"""Who may do what to whom. Administrators have power everywhere; a club's staff, over its other people, in it."""

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import User
from clubs.models import Club, JoinRequest, Membership, Role, Sanction
from clubs.permissions import Visitor, can_moderate, has_power_over, is_member, is_owner, role_of
from games.models import Table, TableSeat
from games.models.chat import Message
from moderation.models import Appeal, Case


def require(allowed: bool, refusal: str) -> None:
    if not allowed:
        raise PermissionDenied(refusal)


def is_administrator(user: Visitor) -> bool:
    return user.is_active and user.is_superuser


def moderates(user: Visitor, club: Club | None) -> bool:
    """Without a club, this is about the whole site."""
    return is_administrator(user) or (club is not None and can_moderate(user, club))


def is_staff(user: User, club: Club) -> bool:
    return user.is_superuser or role_of(user, club) in (Role.OWNER, Role.MODERATOR)


def is_known(user: User, club: Club) -> bool:
    """Whether they have had to do with the club. Anybody can found one, so its staff must not reach strangers."""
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
    return club is not None and has_power_over(actor, target, club) and is_known(target, club)


def may_rename(actor: User, target: User, club: Club | None) -> bool:
    """A name is site-wide, so leaving a club takes it out of that club's reach."""
    is_ours = is_administrator(actor) or (club is not None and is_member(target, club))
    return is_ours and may_act_on(actor, target, club)


def may_lift(actor: User, sanction: Sanction) -> bool:
    if is_administrator(actor):
        return True
    return not (sanction.by and sanction.by.is_superuser) and may_act_on(actor, sanction.user, sanction.club)


def may_overrule(actor: User, table: Table) -> bool:
    """Closing a table or voiding its match. A moderator cannot, if they, their equal or their owner sit at it."""
    if is_administrator(actor) or is_owner(actor, table.club):
        return True
    people = [seat.user for seat in table.seats.select_related("user") if seat.user]
    return can_moderate(actor, table.club) and not any(is_staff(user, table.club) for user in people)


def about_staff(person: str) -> Q:
    """The rows whose field `person` is an administrator, or on the staff of the row's club."""
    staff = Membership.objects.filter(club=OuterRef("club"), user=OuterRef(person)).exclude(role=Role.MEMBER)
    return Q(Exists(staff)) | Q(**{f"{person}__is_superuser": True})


def for_administrators() -> Q:
    """A case also passes to the administrators when its subject is promoted while it is open."""
    return Q(escalated=True) | about_staff("subject")


def appeals_for_administrators() -> Q:
    return Q(club=None) | Q(sanction__by__is_superuser=True) | about_staff("sanction__user")


def cases_for(actor: User) -> QuerySet[Case]:
    """Those in scope that one of its moderators may read."""
    cases = Case.objects.all()
    return cases if is_administrator(actor) else cases.exclude(pk__in=cases.filter(for_administrators()))


def appeals_for(actor: User) -> QuerySet[Appeal]:
    appeals = Appeal.objects.filter(decided_at=None)
    return appeals if is_administrator(actor) else appeals.exclude(pk__in=appeals.filter(appeals_for_administrators()))
