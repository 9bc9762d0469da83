"""Who stands where in an event, and who goes through in a knockout."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil
from random import Random

from events.seating import table_sizes
from games.ranked.points import event_points


@dataclass(frozen=True)
class Result:
    """One entrant's match in one stage."""

    entrant: int
    points: Fraction
    card_points: int
    rounds: int


@dataclass(frozen=True)
class Standing:
    entrant: int
    place: int  # shared by those who are level
    points: Fraction
    per_round: Fraction  # card points; 0 before their first round


@dataclass(frozen=True)
class Finisher:
    """One entrant of a knockout's table."""

    entrant: int
    place: int | None  # None for a no-show, and for anybody else who can't go on
    round_scores: Sequence[int]


def table_points(places: Mapping[int, int | None]) -> dict[int, Fraction]:
    """Each entrant's event points, from their places at one table. A no-show has no place."""
    played = {entrant: place for entrant, place in places.items() if place is not None}
    return dict.fromkeys(places, Fraction(0)) | {
        entrant: event_points(place, [theirs for other, theirs in played.items() if other != entrant])
        for entrant, place in played.items()
    }


def standings(entrants: Iterable[int], results: Iterable[Result], best: int | None = None) -> list[Standing]:
    """A Swiss's or a league's, in order. With `best`, only that many of each entrant's matches give event points."""
    own = defaultdict(list)
    for result in results:
        own[result.entrant].append(result)
    rows = [_totals(entrant, own[entrant], best) for entrant in sorted(entrants)]
    return _placed(rows, lambda row: (-row.points, -row.per_round))


def knockout_standings(
    reached: Mapping[int, int], results: Iterable[Result], final: Mapping[int, int]
) -> list[Standing]:
    """By the last stage that each entrant `reached`, then by their place in the `final`, then as in a Swiss."""
    unplaced = len(reached) + 1
    return _placed(
        standings(reached, results), lambda row: (-reached[row.entrant], final.get(row.entrant, unplaced), row.place)
    )


def going_through(table: Sequence[Finisher], seed: str) -> list[int]:
    """The top half of a knockout's table, rounded up, best first. No-shows count in its size."""
    playing = sorted((finisher for finisher in table if finisher.place is not None), key=lambda each: each.entrant)
    Random(seed).shuffle(playing)
    playing.sort(key=lambda each: (each.place, [-score for score in reversed(each.round_scores)]))
    return [finisher.entrant for finisher in playing[: ceil(len(table) / 2)]]


def knockout_plan(entrants: int, size: int) -> list[list[int]]:
    """The table sizes of each stage, if everybody comes."""
    stages = [table_sizes(entrants, size)]
    while len(stages[-1]) > 1:
        stages.append(table_sizes(sum(ceil(seats / 2) for seats in stages[-1]), size))
    return stages


def _totals(entrant: int, results: list[Result], best: int | None) -> Standing:
    counted = sorted((result.points for result in results), reverse=True)[:best]
    card_points, rounds = sum(each.card_points for each in results), sum(each.rounds for each in results)
    return Standing(entrant, 0, sum(counted, Fraction(0)), Fraction(card_points, rounds) if rounds else Fraction(0))


def _placed(rows: list[Standing], order: Callable[[Standing], tuple[Fraction | int, ...]]) -> list[Standing]:
    places: dict[tuple[Fraction | int, ...], int] = {}
    return [
        replace(row, place=places.setdefault(order(row), place)) for place, row in enumerate(sorted(rows, key=order), 1)
    ]
