"""What members' matches are worth in their club's standings.

A match's event points are the mean, over the opponents, of 7 for a win, 4 for a tie and 1 for a loss. So each opponent
accounts for a share of a match, and one day's shares against the same person are limited.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, timedelta
from fractions import Fraction
from typing import NamedTuple

from games.live.verdict import Result
from games.ranked.points import event_points

MATCHES_AN_OPPONENT = 2  # in a day; more are averaged
DAY_STARTS_AT = 6  # o'clock, so that a late night is one day
LAST = 10**6  # a leaver's place


class Player(NamedTuple):
    """One member's part in a match's verdict."""

    user: int
    seat: int
    place: int | None
    result: str
    left: bool
    first_round: int


class Meeting(NamedTuple):
    opponent: int
    share: Fraction  # of the match
    points: Fraction  # if it were the whole match


def day_of(local_time: datetime) -> date:
    return (local_time - timedelta(hours=DAY_STARTS_AT)).date()


def points_of_a_day(matches: Mapping[int, Sequence[Player]]) -> dict[int, dict[int, Fraction]]:
    """Each player's points, by match. They are right for whoever has all of their day's matches among these."""
    by_player: defaultdict[int, dict[int, list[Meeting]]] = defaultdict(dict)
    for match, players in matches.items():
        counted = [player for player in players if _counts(player)]
        if all(player.left for player in counted):
            continue
        for player in counted:
            if meetings := list(_meetings(player, counted)):
                by_player[player.user][match] = meetings
    return {user: _limited(meetings) for user, meetings in by_player.items()}


def in_tenths(points: float) -> int:
    """As a total is shown and compared. The inner rounding hides the order in which floats were added."""
    return int(round(points * 10, 6) + 0.5)


def _counts(player: Player) -> bool:
    """Whoever played too few rounds to win or lose is left out, unless they were dealt in and walked away."""
    if player.result == Result.PARTIAL:
        return player.left and player.first_round == 1
    return player.result in (Result.WON, Result.TIED, Result.LOST)


def _meetings(player: Player, everybody: Iterable[Player]) -> Iterator[Meeting]:
    """Each other seat has an equal share, which a pair splits. A pair keeps its place while one of them stays."""
    seats: defaultdict[int, list[Player]] = defaultdict(list)
    for other in everybody:
        if other.seat != player.seat:
            seats[other.seat].append(other)
    for people in seats.values():
        points = event_points(_place(player), [min(map(_place, people))])
        for other in people:
            yield Meeting(other.user, Fraction(1, len(seats) * len(people)), points)


def _place(player: Player) -> int:
    return LAST if player.left or player.place is None else player.place


def _limited(matches: Mapping[int, Sequence[Meeting]]) -> dict[int, Fraction]:
    """One player's points by match, scaled down wherever an opponent's shares add up to more than the limit."""
    shares: defaultdict[int, Fraction] = defaultdict(Fraction)
    for meetings in matches.values():
        for meeting in meetings:
            shares[meeting.opponent] += meeting.share
    scale = {opponent: min(Fraction(1), MATCHES_AN_OPPONENT / share) for opponent, share in shares.items()}
    return {
        match: sum((one.points * one.share * scale[one.opponent] for one in meetings), Fraction())
        for match, meetings in matches.items()
    }
