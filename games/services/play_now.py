"""How long Play now's match is. Call these in the club's scope."""

from typing import Literal

from accounts.models import User
from accounts.preferences import preferences_of, update_preferences
from clubs.models import Club
from clubs.permissions import Visitor
from games.engine.rules import without_end
from games.services.club_rules import default_rules

QUICK_ROUNDS = 3  # about ten minutes against a newcomer's bots

Length = Literal["quick", "full"]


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
