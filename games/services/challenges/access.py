"""Who may see a challenge, play in it, and be invited to it."""

from collections.abc import Collection

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from accounts.models import Block, User
from clubs.models import Club, Membership
from clubs.permissions import Visitor, banned_users, why_cannot_play
from games.models import TableSeat
from games.models.challenges import Audience, Challenge, Entrant


def entrant_of(challenge: Challenge, user: Visitor) -> Entrant | None:
    if not isinstance(user, User):
        return None
    return challenge.entrants.filter(user=user).select_related("table__club").first()


def may_see(challenge: Challenge, user: Visitor) -> bool:
    return challenge.audience not in (Audience.NAMED, Audience.PRACTICE) or entrant_of(challenge, user) is not None


def why_cannot_enter(challenge: Challenge, user: User) -> str | None:
    if not challenge.is_open:
        return _("This daily deal is over.") if challenge.day else _("This challenge is over.")
    if reason := why_cannot_play(user, challenge.club):
        return reason
    is_invited = entrant_of(challenge, user) if challenge.is_for_event else may_see(challenge, user)
    if not is_invited or challenge.creator_id in apart_from(user):
        return _("This challenge is not open to you.")
    return None


def apart_from(user: User) -> set[int]:
    """Those whom this player blocks, and those who block them."""
    pairs = Block.objects.filter(Q(blocker=user) | Q(blocked=user)).values_list("blocker", "blocked")
    return {other for pair in pairs for other in pair} - {user.pk}


def players_of(club: Club) -> QuerySet[User]:
    """Everybody who may play in the club."""
    users = User.objects.filter(is_active=True).exclude(pk__in=banned_users(club))
    return users if club.is_default else users.filter(pk__in=Membership.objects.values("user"))


def invitable(club: Club, inviter: User, among: Collection[User] | None = None) -> QuerySet[User]:
    users = players_of(club).exclude(pk__in={inviter.pk, *apart_from(inviter)})
    return users if among is None else users.filter(pk__in=[user.pk for user in among])


def known_by_name(club: Club, inviter: User, friend: User | None) -> QuerySet[User]:
    """Whom a name in an invitation can mean. Guests share names, so a guest who is a stranger is never meant."""
    shared_tables = TableSeat.objects.filter(user=inviter).values("table")
    known = Q(pk__in=TableSeat.objects.filter(table__in=shared_tables).values("user"))
    if not club.is_default:
        known |= Q(pk__in=Membership.objects.values("user"))
    if friend:
        known = (known & ~Q(name_key=friend.name_key)) | Q(pk=friend.pk)
    return User.objects.filter(Q(is_guest=False) | known, is_active=True)


def entrants_of(challenge: Challenge) -> QuerySet[User]:
    return User.objects.filter(is_active=True, pk__in=challenge.entrants.values("user"))


def invited_to(challenge: Challenge) -> QuerySet[User]:
    """Who is told of it. Everybody belongs to the default club, so there a challenge to the club is only listed."""
    whole_club = challenge.audience == Audience.CLUB and not challenge.club.is_default
    return players_of(challenge.club) if whole_club else entrants_of(challenge)


def listed_for(user: Visitor) -> QuerySet[Challenge]:
    """The player's own challenges and the whole club's open ones, except those that a block keeps them from."""
    shown = Q(audience=Audience.CLUB, closed_at=None)
    if isinstance(user, User):
        own = Entrant.objects.filter(user=user)
        shown = (shown | Q(pk__in=own.values("challenge"))) & ~Q(creator__in=apart_from(user))
        shown |= Q(pk__in=own.filter(finished=True).values("challenge"))
    return Challenge.objects.filter(shown, day=None).exclude(audience=Audience.PRACTICE)
