"""The people whom a player has played with lately. Only that player is ever shown the list."""

from datetime import datetime
from typing import NamedTuple

from accounts import friends
from accounts.models import User
from clubs.models import Club
from clubs.scope import all_clubs
from games import kinds
from games.models import Participant
from games.services.history import matches

MATCHES_LOOKED_AT = 100


class Opponent(NamedTuple):
    user: User
    club: Club  # of their latest match together
    played_at: datetime | None


def recent(user: User) -> list[Opponent]:
    """Latest first, from the clubs that the player can still see. Partners count too.

    A match that was entered by hand does not count, since it is only its keeper's word that anybody played.
    """
    clubs = matches.clubs_of(user)
    with all_clubs():
        own = Participant.objects.filter(user=user, club__in=clubs).order_by("-match_id")
        latest = list(own.values_list("match", flat=True)[:MATCHES_LOOKED_AT])
        played = matches.finished().filter(pk__in=latest, kind_name__in=kinds.names(lambda kind: not kind.entered_at))
        others = Participant.objects.filter(match__in=played, user__in=friends.within_reach_of(user))
        found: dict[int, Opponent] = {}
        for one in others.select_related("user", "club", "match").order_by("-match_id", "pk"):
            found.setdefault(one.user_id, Opponent(one.user, one.club, one.match.finished_at))
    return list(found.values())
