"""The level of bot that suits a player."""

from accounts.models import User
from clubs.scope import all_clubs
from games.bots import strength
from games.models import OwnRound
from games.models.ladder import Climb

NEWCOMER_LEVEL = 2
ROUNDS_JUDGED = 20


def level_for(user: User) -> int:
    """For Play now and for stand-ins: gentle for a newcomer, and then following their latest rounds in any club."""
    with all_clubs():
        beaten = max(Climb.objects.filter(user=user).values_list("level", flat=True), default=0)
        theirs = OwnRound.objects.filter(participant__user=user, participant__rounds_played__gt=0)
        theirs = theirs.select_related("participant__seat", "round").defer("round__play")
        latest = theirs.prefetch_related("round__match__seats").order_by("-round__ended_at")[:ROUNDS_JUDGED]
        judged = [_opposition_and_margin(own) for own in reversed(list(latest))]
    return strength.estimate(max(beaten, NEWCOMER_LEVEL), judged)


def _opposition_and_margin(own: OwnRound) -> tuple[float, float]:
    index, round = own.participant.seat.index, own.round
    others = [seat.profile for seat in round.match.seats.all() if seat.index not in (index, *round.result.absent)]
    return strength.opposition(others, round.duration_ms), strength.margin(round.result, index, round.nertz_sizes)
