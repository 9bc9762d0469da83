from typing import Any

from django import template
from django.utils.formats import get_format

from accounts.models import User
from games.models import Table
from games.models.challenges import Challenge, Entrant, Ghost
from games.services import inbox
from games.services.challenges import attempts, results
from games.study.charts import Point, Series, chart, stairs
from games.templatetags.history import clock

register = template.Library()

COMPARED = 6
TICK_MS = 30_000


@register.filter
def stopwatch(ms: int) -> str:
    return f"{clock(ms)}{get_format('DECIMAL_SEPARATOR')}{ms // 100 % 10}"


@register.filter
def unread_notices(user: User) -> int:
    return inbox.unread(user)


@register.filter
def squares(ghost: Ghost) -> str:
    """The nertz pile, for a chat: green for each card that was played from it."""
    return "🟩" * (ghost.steps[0][1] - ghost.left) + "⬜" * ghost.left


@register.simple_tag
def attempt_at(table: Table) -> Entrant | None:
    return attempts.entrant_at(table.id)


@register.filter
def standing(entrant: Entrant) -> results.Standing | None:
    return results.standing_of(entrant)


@register.inclusion_tag("games/challenges/compare.html")
def compare_rounds(challenge: Challenge, own: Entrant | None) -> dict[str, Any]:
    """The leaders and the viewer, round by round. Each keeps one colour throughout."""
    entrants = list(results.standings(challenge)[:COMPARED])
    if own and own.has_result and own not in entrants:
        entrants[COMPARED - 1 :] = [own]
    rounds = []
    for index in range(max((entrant.rounds_played for entrant in entrants), default=0)):
        runs = [(colour, e, e.ghosts[index]) for colour, e in enumerate(entrants) if index < e.rounds_played]
        series = [
            Series(entrant.user.shown_name, colour, _descent(ghost), bold=entrant == own)
            for colour, entrant, ghost in runs
        ]
        piles = chart(series, label=lambda ticks: clock(ticks * TICK_MS))
        rounds.append({"number": index + 1, "runs": runs, "piles": piles})
    return {"challenge": challenge, "club": challenge.club, "own": own, "rounds": rounds}


def _descent(ghost: Ghost) -> list[Point]:
    return stairs([(t / TICK_MS, left) for t, left, _ in ghost.steps], until=ghost.ms / TICK_MS)
