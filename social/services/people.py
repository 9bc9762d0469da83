"""The lists of people on the Friends page and in a waiting room, each in a fixed number of queries."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import Q

from accounts import friends
from accounts.models import User
from clubs.models import DEFAULT_SLUG, Club
from clubs.scope import all_clubs
from games.models import Table
from social.services import circle, friendships, invitations, inviting, opponents, presence
from social.services.friendships import Relation

OPPONENTS_LISTED = 20
SUGGESTED = 4


class Person(NamedTuple):
    user: User
    relation: Relation
    is_online: bool = False
    invite_in: Club | None = None  # where one press invites them, if anywhere
    played_in: Club | None = None
    played_at: datetime | None = None


class Lists(NamedTuple):
    asking: list[Person]
    friends: list[Person]
    opponents: list[Person]
    asked: list[Person]


class Suggestion(NamedTuple):
    user: User
    is_online: bool
    is_invited: bool
    has_declined: bool


def lists_for(user: User) -> Lists:
    """Friends who are here come first. An opponent who is in another of the lists is not repeated."""
    recent = opponents.recent(user)
    own_friends = list(friends.friends_of(user).order_by("name_key"))
    asking = [request.sender for request in friends.requests_to(user).select_related("sender").order_by("-changed_at")]
    asked = [request.receiver for request in friends.requests_from(user).select_related("receiver").order_by("-pk")]
    listed = {*own_friends, *asking}
    met = [opponent for opponent in recent if opponent.user not in listed][:OPPONENTS_LISTED]
    people = [*own_friends, *(opponent.user for opponent in met)]
    here = set(presence.among(user, people))
    clubs = _where_to_invite(user, people, recent)
    relations = friendships.relations(user, [opponent.user for opponent in met])
    return Lists(
        asking=[Person(other, Relation.ASKING) for other in asking],
        friends=[
            Person(friend, Relation.FRIEND, friend in here, clubs.get(friend.pk))
            for friend in sorted(own_friends, key=lambda friend: friend not in here)
        ],
        opponents=[
            Person(other, relations[other], other in here, clubs.get(other.pk), club, played_at)
            for other, club, played_at in met
        ],
        asked=[Person(other, Relation.ASKED) for other in asked if other not in relations and other not in listed],
    )


def friends_here(user: User) -> list[Person]:
    here = presence.among(user, friends.friends_of(user))
    clubs = _where_to_invite(user, here, recent=[]) if here else {}
    return [Person(friend, Relation.FRIEND, True, clubs.get(friend.pk)) for friend in here]


def suggested_for(table: Table, user: User) -> list[Suggestion]:
    """A few to invite to this table: those who are here, then friends, then recent opponents."""
    recent = opponents.recent(user)
    latest_first = {opponent.user.pk: index for index, opponent in enumerate(recent)}
    friend_ids = set(friends.friend_ids(user))
    close = Q(pk__in=friend_ids) | Q(pk__in=latest_first)
    if not table.club.is_default:
        close |= Q(pk__in=presence.here_for(user, table.club))
    seated = table.seats.filter(left=False).exclude(user=None).values("user")
    candidates = circle.invitable(user, table.club, recent).filter(close)
    people = list(candidates.exclude(pk__in=seated).exclude(pk__in=table.barred).order_by("name_key"))
    here = set(presence.among(user, people))
    people.sort(key=lambda one: (one not in here, one.pk not in friend_ids, latest_first.get(one.pk, len(recent))))
    unanswered = invitations.still_on().filter(sender=user, room=table.room, answer="")
    invited = set(unanswered.values_list("receiver", flat=True))
    declined = set(inviting.declined_lately(user).values_list("receiver", flat=True))
    return [Suggestion(one, one in here, one.pk in invited, one.pk in declined) for one in people[:SUGGESTED]]


def _where_to_invite(user: User, people: list[User], recent: list[opponents.Opponent]) -> dict[int, Club]:
    """By user id: the club of the room that the player is in, for those who may play there, or else the default one."""
    with all_clubs():
        table = inviting.current_table(user)
    clubs = [Club.objects.get(slug=DEFAULT_SLUG), *([table.club] if table and not table.club.is_default else [])]
    ids = [person.pk for person in people]
    return {
        user_id: club
        for club in clubs
        for user_id in circle.invitable(user, club, recent).filter(pk__in=ids).values_list("pk", flat=True)
    }
