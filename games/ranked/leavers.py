"""Whether a match counts, how its people are placed, and what leaving costs."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from msgspec import Struct

STAND_IN_LIMIT_MS = 60_000
REMEMBERED = timedelta(days=7)
WAITS = [timedelta(minutes=minutes) for minutes in (0, 0, 5, 15, 45, 120)]  # by matches left


class Conduct(Struct, frozen=True):
    total: int
    left: bool = False
    moved: bool = True
    stand_in_ms: int = 0


class Verdict(Struct, frozen=True):
    places: list[int]  # among the people, from 1; equals share one
    left: list[bool]  # whom the match is held against
    void: str = ""  # why it is not rated


def judge(ending: str, people: Sequence[Conduct]) -> Verdict:
    by_total = _places([(-person.total,) for person in people])
    if ending not in ("played", "abandoned"):
        return Verdict(by_total, [False] * len(people), void=ending)
    if not all(person.moved for person in people):
        return Verdict(by_total, [not person.moved for person in people], void="unplayed")
    gone = [person.stand_in_ms > STAND_IN_LIMIT_MS for person in people]
    if ending == "played":
        left = [long_gone or person.left for long_gone, person in zip(gone, people, strict=True)]
    elif gone.count(False) == 1:
        left = gone  # Nobody has to play on alone against bots.
    else:
        # Everybody left. The scores stand, or whoever was behind would get a draw by leading the way out.
        order = [(long_gone, -person.total, person.stand_in_ms) for long_gone, person in zip(gone, people, strict=True)]
        return Verdict(_places(order), [True] * len(people))
    order_of_stayers = [(1, 0) if leaver else (0, -person.total) for leaver, person in zip(left, people, strict=True)]
    return Verdict(_places(order_of_stayers), left)


def seat_places(verdict: Verdict, totals: Sequence[int], bots: Sequence[int]) -> list[int]:
    """The places at the whole table: of the people with these totals, and then of bots with those."""
    people = zip(totals, verdict.places, verdict.left, strict=True)
    order = [(1, place) if left else (0, -total) for total, place, left in people]
    return _places([*order, *((0, -total) for total in bots)])


class Penalty(Struct, frozen=True):
    matches_left: int
    until: datetime


def penalty(left_at: Iterable[datetime], now: datetime) -> Penalty | None:
    """The wait for the queue, if it is still running. Once a week is forgiven: connections do fail."""
    recent = [moment for moment in left_at if moment > now - REMEMBERED]
    if not (wait := WAITS[min(len(recent), len(WAITS) - 1)]):
        return None
    until = max(recent) + wait
    return Penalty(len(recent), until) if until > now else None


def _places(order: Sequence[tuple[int, ...]]) -> list[int]:
    return [1 + sum(other < own for other in order) for own in order]
