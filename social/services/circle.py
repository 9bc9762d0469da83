"""Whom a player may invite with one press. These work in any scope."""

from django.db.models import Q, QuerySet

from accounts import friends
from accounts.models import User
from clubs.models import DEFAULT_SLUG, Club, Membership, Sanction
from clubs.permissions import banned_users
from clubs.scope import all_clubs
from social.services import opponents
from social.services.friendships import SILENCING


def invitable(user: User, club: Club, recent: list[opponents.Opponent] | None = None) -> QuerySet[User]:
    """Their friends, the members of their clubs and their recent opponents, if those may play in this club.

    Having played together is not enough where either is in family mode, or it would be a way around the PIN.
    Nor is anybody known through a club that has muted or banned the player, or it would be a way around that.
    """
    with all_clubs():
        silencing = Sanction.objects.filter(Sanction.still_in_force(), user=user, kind__in=SILENCING)
        silenced_in = set(silencing.exclude(club=None).values_list("club", flat=True))
        joined = Membership.objects.filter(user=user, club__closed=False).exclude(club__slug=DEFAULT_SLUG)
        fellow_members = Membership.objects.filter(club__in=joined.exclude(club__in=silenced_in).values("club")).values(
            "user"
        )
        members_here = Membership.objects.filter(club__slug=club.slug).values("user")
    known = Q(pk__in=friends.friend_ids(user)) | Q(pk__in=fellow_members)
    if not user.family_mode:
        recent = opponents.recent(user) if recent is None else recent
        met = [opponent.user.pk for opponent in recent if opponent.club.pk not in silenced_in]
        known |= Q(pk__in=met, family_mode=False)
    people = friends.within_reach_of(user).filter(known).exclude(pk__in=banned_users(club))
    return people if club.is_default else people.filter(pk__in=members_here)
