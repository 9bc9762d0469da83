"""Seats' own nertz piles: the part of the fold that sets them, and how Even it out follows the scores."""

from collections.abc import Sequence
from statistics import fmean

from msgspec.structs import replace

from games.engine.rules import RANGES
from games.live.entries import HeadStarts
from games.live.table import Seat, Table

# Cards added to a pile for each point by which its seat is ahead of the average. bench/even_out.py checks them.
CARDS_A_POINT_OF_THE_ROUND = 0.2
CARDS_A_POINT_OF_THE_TOTAL = 0.05
LARGEST_STEP = 6


def given(table: Table, sizes: HeadStarts) -> Table:
    """The seats that `sizes` does not reach keep theirs."""

    def with_size(seat: Seat, size: int | None) -> Seat:
        return replace(seat, nertz_size=None if size == table.rules.nertz_size else size)

    return replace(table, seats=(*map(with_size, table.seats, sizes), *table.seats[len(sizes) :]))


def evened_out(table: Table) -> Table:
    """After a round, for those who played it."""
    result, totals = table.results[-1], table.totals
    sizes = [seat.nertz_size or table.rules.nertz_size for seat in table.seats]
    played = [index for index in range(len(sizes)) if table.has_cards(index)]
    points = [result.scores[index].points for index in played]
    new = next_sizes([sizes[index] for index in played], points, [totals[index] for index in played])
    changed = dict(zip(played, new, strict=True))
    return given(table, tuple(changed.get(index, size) for index, size in enumerate(sizes)))


def next_sizes(sizes: Sequence[int], points: Sequence[int], totals: Sequence[int]) -> list[int]:
    """The round's points correct for the players' speeds, and the totals let those who are behind catch up."""
    least, most = RANGES["nertz_size"]

    def next_size(size: int, scored: int, total: int) -> int:
        step = CARDS_A_POINT_OF_THE_ROUND * (scored - fmean(points))
        step += CARDS_A_POINT_OF_THE_TOTAL * (total - fmean(totals))
        return min(max(size + round(step), size - LARGEST_STEP, least), size + LARGEST_STEP, most)

    return list(map(next_size, sizes, points, totals))


def describe(table: Table) -> list[str]:
    """Phrases to follow those of the rules."""
    piles = [(f"{seat.name} ({size} cards)", size) for seat in table.seats if (size := seat.nertz_size)]
    smaller = [pile for pile, size in piles if size < table.rules.nertz_size]
    larger = [pile for pile, size in piles if size > table.rules.nertz_size]
    phrases = ["Even it out is on"] if table.even_out else []
    if smaller:
        phrases.append(f"Head start: {', '.join(smaller)}")
    if larger:
        phrases.append(f"Bigger pile: {', '.join(larger)}")
    return phrases
