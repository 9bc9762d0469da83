"""States a match in a line, for tests of its verdict."""

from typing import NamedTuple

from games.live.verdict import Conduct, MatchFacts, judge

ROUNDS = 4


class Person(NamedTuple):
    total: int
    gone: bool = False
    stand_in_ms: int = 0
    rounds_played: int = ROUNDS
    first_round: int = 1


def facts(*seats, judging="people", ending="played", rounds=ROUNDS):
    """A seat is a `Person`, or a bot's total. A person's id is their seat's number."""
    people = tuple(
        Conduct(index, index, seat.first_round, seat.rounds_played, seat.stand_in_ms, seat.gone)
        for index, seat in enumerate(seats)
        if isinstance(seat, Person)
    )
    return MatchFacts(judging, ending, rounds, tuple(getattr(seat, "total", seat) for seat in seats), people)


def verdict_among(*seats, **how):
    return judge(facts(*seats, **how))
