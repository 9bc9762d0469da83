"""The habits that a review shows, and about how much time each one cost."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum, auto

from msgspec import Struct

from games.engine.cards import Card
from games.study.review import FAIR_MS, Review


class Habit(StrEnum):
    NERTZ_WAITED = auto()  # the nertz card had a place, and was played late or never
    FLIPPED_PAST = auto()
    WORK_WAITED = auto()  # a work pile's card fit a foundation, and was played late or never
    LOST_RACES = auto()
    LATE_CALL = auto()
    NERTZ_STUCK = auto()  # the nertz card had no place for a long time


# These are estimates. A waiting nertz card holds up the whole round, so its delay counts in full. Others count in part.
SHARE_OF_DELAY = {Habit.NERTZ_WAITED: 1, Habit.LATE_CALL: 0.5, Habit.WORK_WAITED: 0.33, Habit.NERTZ_STUCK: 0.1}
FLIPPED_PAST_MS = 3000
LOST_RACE_MS = 2000
STUCK_AFTER_MS = 20_000
WORTH_TELLING_MS = 1000  # in one round


class Lapse(Struct, frozen=True):
    """One time that a habit showed."""

    t: int
    card: Card
    cost_ms: int


class Tally(Struct, frozen=True):
    """One habit in one round."""

    count: int
    cost_ms: int
    worst: Lapse


Tallies = Mapping[Habit, Tally]


def tallies(review: Review) -> Tallies:
    """The habits that are worth telling of, the costliest first."""
    lapses: dict[Habit, list[Lapse]] = {}
    for habit, lapse in _lapses(review):
        if lapse.cost_ms > 0:
            lapses.setdefault(habit, []).append(lapse)
    found = {
        habit: Tally(len(some), sum(one.cost_ms for one in some), max(some, key=lambda one: one.cost_ms))
        for habit, some in lapses.items()
    }
    by_cost = sorted(found, key=lambda habit: -found[habit].cost_ms)
    return {habit: found[habit] for habit in by_cost if found[habit].cost_ms >= WORTH_TELLING_MS}


def costliest(rounds: Iterable[Tallies]) -> Habit | None:
    costs: Counter[Habit] = Counter()
    for round in rounds:
        costs.update({habit: tally.cost_ms for habit, tally in round.items()})
    return max(costs, key=lambda habit: costs[habit], default=None)


def _lapses(review: Review) -> Iterator[tuple[Habit, Lapse]]:
    def delay(habit: Habit, t: int, card: Card, ms: int) -> tuple[Habit, Lapse]:
        return habit, Lapse(t, card, round(ms * SHARE_OF_DELAY[habit]))

    for opening in (*review.slow, *review.missed):
        if opening.fate == "flipped":
            yield Habit.FLIPPED_PAST, Lapse(opening.since, opening.card, FLIPPED_PAST_MS)
        elif opening.source != "waste":
            habit = Habit.NERTZ_WAITED if opening.source == "nertz" else Habit.WORK_WAITED
            yield delay(habit, opening.since, opening.card, opening.ms - FAIR_MS)
    for race in review.races_lost:
        yield Habit.LOST_RACES, Lapse(race.t, race.card, LOST_RACE_MS)
    for top in review.nertz_cards:
        yield delay(Habit.NERTZ_STUCK, top.since, top.card, top.ms - top.open_ms - STUCK_AFTER_MS)
    if review.call_ms is not None:
        last = review.nertz_cards[-1]
        yield delay(Habit.LATE_CALL, last.since + last.ms, last.card, review.call_ms - FAIR_MS)
