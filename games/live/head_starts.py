"""Seats' own nertz piles: the part of the fold that sets them, and how Even it out follows the scores."""

from collections.abc import Sequence
from statistics import fmean

from msgspec.structs import replace

from games.engine.rules import RANGES
from games.engine.words import ENGLISH, Translator
from games.live.entries import HeadStarts
from games.live.table import Seat, Table

# A seat's edge is how many points a round it would gain on the average with equal piles. See bench/even_out.py.
POINTS_A_CARD = 2.5
CARDS_A_CUBED_POINT_OF_EDGE = 0.005  # a small edge may be luck, but a large one needs all the help that there is
CARDS_A_POINT_OF_LEAD = 0.5
FEWER_FOR_ALL = 1  # or a good player's pile would be nearly as large as the best one's, which stops at the limit


def given(table: Table, sizes: HeadStarts) -> Table:
    """The seats that `sizes` does not reach keep theirs."""

    def with_size(seat: Seat, size: int | None) -> Seat:
        return replace(seat, nertz_size=None if size == table.rules.nertz_size else size)

    return replace(table, seats=(*map(with_size, table.seats, sizes), *table.seats[len(sizes) :]))


def after_round(table: Table) -> Table:
    """Notes the edge that each seat has just shown. With Even it out, those who played and stay get new piles."""
    scores, totals = table.results[-1].scores, table.totals
    worth = {seat: scores[seat].points + POINTS_A_CARD * size for seat, size in enumerate(table.nertz_sizes) if size}
    mean_worth, mean_total = fmean(worth.values()), fmean(totals[seat] for seat in worth)
    seats = list(table.seats)
    for index in worth:
        seats[index] = replace(seats[index], edges=(*seats[index].edges, worth[index] - mean_worth))
    table = replace(table, seats=tuple(seats))
    if not table.even_out:
        return table
    usual = table.rules.nertz_size
    playing_on = {index for index in worth if seats[index].sitters or not seats[index].successor}
    sizes = (
        evened_size(usual, fmean(seat.edges), totals[index] - mean_total) if index in playing_on else seat.nertz_size
        for index, seat in enumerate(seats)
    )
    return given(table, tuple(sizes))


def evened_size(usual: int, edge: float, lead: float) -> int:
    """The edge corrects for a seat's speed. Its lead over the average total lets those who are behind catch up."""
    least, most = RANGES["nertz_size"]
    more = CARDS_A_CUBED_POINT_OF_EDGE * edge**3 + CARDS_A_POINT_OF_LEAD * lead
    return min(max(usual - FEWER_FOR_ALL + round(more), least), most)


def describe(
    piles: Sequence[tuple[str, int | None]], usual: int, even_out: bool, words: Translator = ENGLISH
) -> list[str]:
    """Phrases to follow those of the rules. `piles` has each seat's name, and its own size if it has one."""

    def pile(name: str, size: int) -> str:
        text = words.ngettext("%(name)s (%(count)s card)", "%(name)s (%(count)s cards)", size)
        return text % {"name": name, "count": size}

    smaller = [pile(name, size) for name, size in piles if size and size < usual]
    larger = [pile(name, size) for name, size in piles if size and size > usual]
    phrases = [words.gettext("Even it out is on")] if even_out else []
    if smaller:
        phrases.append(words.gettext("Head start: %(players)s") % {"players": ", ".join(smaller)})
    if larger:
        phrases.append(words.gettext("Bigger pile: %(players)s") % {"players": ", ".join(larger)})
    return phrases
