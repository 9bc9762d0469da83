"""The level of bot that suits a player."""

from django.db.models import QuerySet

from accounts.models import User
from clubs.scope import all_clubs
from games.bots import strength
from games.models import OwnRound
from games.models.ladder import Climb
from games.models.progress import ReviewedRound

NEWCOMER_LEVEL = 2
ROUNDS_JUDGED = 20


def level_for(user: User) -> int:
    """For Play now and for stand-ins: gentle for a newcomer, and then following their latest rounds in any club."""
    with all_clubs():
        return strength.estimate(max(_highest_beaten(user), NEWCOMER_LEVEL), _judge(_rounds_of(user)))


def level_shown(user: User, *, outside_kind: str) -> int:
    """The level that they have beaten on any ladder, or played at in other kinds of match. It is 0 for a newcomer."""
    with all_clubs():
        beaten = _highest_beaten(user)
        judged = _judge(_rounds_of(user).exclude(own__round__match__kind_name=outside_kind))
    return max(beaten, strength.estimate(max(beaten, NEWCOMER_LEVEL), judged) if judged else 0)


def _highest_beaten(user: User) -> int:
    return max(Climb.objects.filter(user=user).values_list("level", flat=True), default=0)


def _rounds_of(user: User) -> QuerySet[ReviewedRound]:
    return ReviewedRound.objects.filter(user=user, void=False)


def _judge(rounds: QuerySet[ReviewedRound]) -> list[tuple[float, float]]:
    """The opposition and the margin in each of the latest, oldest first."""
    rounds = rounds.select_related("own__participant__seat", "own__round__match").defer("own__round__play", "habits")
    latest = rounds.prefetch_related("own__round__match__seats").order_by("-ended_at")[:ROUNDS_JUDGED]
    return [_opposition_and_margin(reviewed.own) for reviewed in reversed(list(latest))]


def _opposition_and_margin(own: OwnRound) -> tuple[float, float]:
    index, round = own.participant.seat.index, own.round
    others = [seat.profile for seat in round.match.seats.all() if seat.index not in (index, *round.result.absent)]
    sizes = round.nertz_sizes
    return strength.opposition(others, round.duration_ms, sizes), strength.margin(round.result, index, sizes)
