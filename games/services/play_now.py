"""How long Play now's match is, and the score of somebody who keeps playing. Call these in the club's scope."""

from collections import Counter
from typing import Literal, NamedTuple

from accounts.models import User
from accounts.preferences import preferences_of, update_preferences
from clubs.models import Club
from clubs.permissions import Visitor
from games.engine.rules import without_end
from games.models import Match
from games.services.club_rules import default_rules

QUICK_ROUNDS = 3  # about ten minutes against a newcomer's bots
MOST_MATCHES_ADDED_UP = 10

Length = Literal["quick", "full"]


class RunningScore(NamedTuple):
    matches: int
    totals: list[tuple[str, int]]  # by name, highest first


def usual_length(club: Club, visitor: Visitor) -> Length | None:
    """What Play now deals unless it is told otherwise. None if the club's own rules say when a match ends."""
    rules = default_rules(club)
    if rules != without_end(rules):
        return None
    return "full" if preferences_of(visitor)["full_matches"] else "quick"


def choose_rounds(club: Club, user: User, chosen: Length | None) -> int | None:
    """The number of rounds to play, or None for a match to the target. A choice is remembered."""
    if chosen:
        update_preferences(user, {"full_matches": chosen == "full"})
    return QUICK_ROUNDS if (chosen or usual_length(club, user)) == "quick" else None


def running_score(match: Match, user: User) -> RunningScore:
    """Adds up this match and those that the user played straight before it."""
    totals = Counter({str(seat): seat.total for seat in match.named_seats()})
    count, own = 1, Match.objects.filter(participants__user=user).select_related("table")
    while count < MOST_MATCHES_ADDED_UP and (earlier := own.filter(table_id=match.table.previous_id).first()):
        match, count = earlier, count + 1
        totals.update({str(seat): seat.total for seat in match.named_seats() if str(seat) in totals})
    return RunningScore(count, totals.most_common())
