"""Event points: what a place is worth, in events and in a club's standings."""

from collections.abc import Sequence
from fractions import Fraction

UNOPPOSED = Fraction(4)  # the mean, at a table of any size


def event_points(place: int, opponents: Sequence[int]) -> Fraction:
    """From 1 for last to 7 for first, given the opponents' places. Bots and no-shows are not opponents."""
    if not opponents:
        return UNOPPOSED
    beaten = sum(place < other for other in opponents) + Fraction(opponents.count(place), 2)
    return 1 + 6 * beaten / len(opponents)
