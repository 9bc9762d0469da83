"""Ratings: openskill's full Bradley-Terry model, on the scale that chess players know.

Its default, Plackett-Luce, can give tied winners less than third place.
"""

from collections.abc import Sequence

from msgspec import Struct
from openskill.models import BradleyTerryFull

SETTLED_AFTER = 5  # matches; a rating is provisional until then


class Skill(Struct, frozen=True):
    mu: float = 1500.0  # the rating
    sigma: float = 350.0  # how uncertain it is


NEWCOMER = Skill()
MODEL = BradleyTerryFull(mu=NEWCOMER.mu, sigma=NEWCOMER.sigma, beta=175.0, tau=5.0)


def rate(skills: Sequence[Skill], places: Sequence[int], left: Sequence[bool]) -> list[Skill]:
    """Each person's skill after a match. A leaver never gains, even from a tie with a stronger leaver."""
    teams = MODEL.rate([[MODEL.rating(skill.mu, skill.sigma)] for skill in skills], ranks=list(places))
    return [
        Skill(min(after.mu, before.mu) if leaver else after.mu, after.sigma)
        for before, (after,), leaver in zip(skills, teams, left, strict=True)
    ]


def season_points(place: int, places: Sequence[int]) -> int:
    """Two for each person behind, and one for each other person in the same place."""
    return 2 * sum(other > place for other in places) + places.count(place) - 1
