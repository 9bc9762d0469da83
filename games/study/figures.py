"""What is kept of one seat's review, for a player's progress."""

from collections.abc import Sequence
from datetime import date, timedelta

from msgspec import Struct

from games.engine import scoring
from games.engine.round import Round
from games.study.habits import Tallies, tallies
from games.study.review import review
from games.study.steps import Step


class Figures(Struct, frozen=True):
    points: int
    cards: int
    duration_ms: int
    call_ms: int | None
    cards_per_minute: float
    plays: int
    reaction_ms: int | None
    habits: Tallies


def figures(first: Round, played: Sequence[Step], seat: int, duration_ms: int) -> Figures | None:
    """None if the seat never moved."""
    if not any(step.event.seat == seat for step in played):
        return None
    last, found = played[-1].after, review(first, played, seat)
    score = scoring.score(last, seat)
    return Figures(
        points=score.points,
        cards=score.played,
        duration_ms=duration_ms,
        call_ms=duration_ms if last.caller == seat else None,
        cards_per_minute=per_minute(score.played, duration_ms),
        plays=len(found.made),
        reaction_ms=found.usual_ms,
        habits=tallies(found),
    )


def per_minute(cards: int, ms: int) -> float:
    return cards * 60_000 / ms if ms else 0


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())
