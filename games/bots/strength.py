"""Estimates the level at which somebody plays, from their latest rounds."""

from collections.abc import Iterable, Sequence
from math import log, tanh
from statistics import fmean

from games.bots.levels import LEVELS, TOP_LEVEL
from games.bots.profile import Profile
from games.engine.rules import CLASSIC
from games.engine.scoring import Result

POINTS_A_LEVEL = 7  # the usual margin over the level below
POINTS_A_NERTZ_CARD = 2  # what one card fewer in the pile is worth
WIDEST_MARGIN = 30  # however great the gap
TRUST = 0.25  # in one round, against all before it
ACTIONS_A_ROUND = 250  # by all seats together in a Classic round, which varies little with their number


def margin(result: Result, seat: int, nertz_sizes: Sequence[int | None]) -> float:
    """Over the mean of the others who played, by Classic scoring whatever the rules, and less any head start."""
    points = {
        index: score.played - 2 * score.left + POINTS_A_NERTZ_CARD * size
        for index, (score, size) in enumerate(zip(result.scores, nertz_sizes, strict=True))
        if size
    }
    return points.pop(seat) - fmean(points.values())


def opposition(others: Sequence[Profile | None], duration_ms: int, nertz_sizes: Sequence[int | None]) -> float:
    """The level of the other seats. People and custom bots are judged by how long the round took, for its piles."""
    levels = [other.level for other in others if other and not other.is_custom]
    if len(levels) == len(others):
        return fmean(levels)
    actions = ACTIONS_A_ROUND * fmean(size for size in nertz_sizes if size) / CLASSIC.nertz_size
    pace_ms = max(duration_ms, 1) * (len(others) + 1) / actions
    return min(LEVELS, key=lambda level: abs(log(LEVELS[level].pace_ms / pace_ms)))


def estimate(start: int, rounds: Iterable[tuple[float, float]]) -> int:
    """Takes each round's opposition and margin, oldest first. It rounds down sooner than up, to stay gentle."""
    level = float(start)
    for others, won_by in rounds:
        expected = WIDEST_MARGIN * tanh(POINTS_A_LEVEL * (level - others) / WIDEST_MARGIN)
        level = min(max(level + TRUST * (won_by - expected) / POINTS_A_LEVEL, 1), TOP_LEVEL)
    return int(level + 0.25)
