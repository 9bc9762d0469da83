"""Who sits with whom. The same entrants, results and seed give the same seating, in whatever order they are passed."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate, combinations, pairwise, permutations, product
from math import ceil
from random import Random

Tables = list[list[int]]  # the entrants' ids
Meetings = Counter[tuple[int, int]]  # how often two entrants have met, with each pair in both orders

BLOCK = 100  # a block counts as this many meetings
REACH = 1  # to avoid a repeat, an entrant sits at most this many tables from where the standings put them


def table_sizes(entrants: int, size: int) -> list[int]:
    """Largest first. Nobody sits alone, unless there is nobody else."""
    tables = min(ceil(entrants / size), max(1, entrants // 2))
    return [len(range(table, entrants, tables)) for table in range(tables)]


def count_meetings(played: Iterable[Iterable[int]], blocks: Iterable[tuple[int, int]] = ()) -> Meetings:
    """From who played at each earlier table, and the pairs of whom one has blocked the other."""
    meetings = Counter(pair for table in played for pair in permutations(table, 2))
    meetings.update({pair: BLOCK for block in blocks for pair in (block, block[::-1])})
    return meetings


def repeats(tables: Tables, meetings: Meetings) -> int:
    return sum(meetings[pair] for table in tables for pair in combinations(table, 2))


def by_lot(entrants: Iterable[int], size: int, seed: str, meetings: Meetings) -> Tables:
    """A first stage. Its only meetings are blocks."""
    tables = _split(_shuffled(entrants, seed), size)
    _swap_while_better(tables, meetings, len(tables), lambda entrant, table: 0)
    return tables


def by_standings(places: Mapping[int, int], size: int, seed: str, meetings: Meetings) -> Tables:
    """A later stage of a Swiss or a league, from each entrant's place. The leaders' table comes first."""
    order = sorted(_shuffled(places, seed), key=lambda entrant: places[entrant])
    tables = _split(order, size)
    rank = {entrant: number for number, entrant in enumerate(order)}
    own_table = {entrant: number for number, table in enumerate(tables) for entrant in table}
    middles = [(rank[table[0]] + rank[table[-1]]) / 2 for table in tables]

    def misfit(entrant: int, table: int) -> float | None:
        return (rank[entrant] - middles[table]) ** 2 if abs(table - own_table[entrant]) <= REACH else None

    _swap_while_better(tables, meetings, 2 * REACH, misfit)
    return [sorted(table, key=lambda entrant: rank[entrant]) for table in tables]


def after_knockout_stage(through: Sequence[Sequence[int]], size: int, seed: str) -> Tables:
    """A later stage of a knockout, from those who went through at each table, best first.

    They are dealt around the new tables like cards, which parts those of one table. The best of them takes the one of
    their tables that has the fewest winners so far.
    """
    groups = sorted(list(group) for group in through if group)
    Random(seed).shuffle(groups)
    tables: Tables = [[] for _ in table_sizes(sum(map(len, groups)), size)]
    winners = [0] * len(tables)
    dealt = 0
    for group in groups:
        theirs = [(dealt + seat) % len(tables) for seat in range(len(group))]
        theirs.sort(key=lambda table: winners[table])
        winners[theirs[0]] += 1
        dealt += len(group)
        for entrant, table in zip(group, theirs, strict=True):
            tables[table].append(entrant)
    return tables


def _shuffled(entrants: Iterable[int], seed: str) -> list[int]:
    order = sorted(entrants)
    Random(seed).shuffle(order)
    return order


def _split(order: list[int], size: int) -> Tables:
    return [order[start:end] for start, end in pairwise(accumulate(table_sizes(len(order), size), initial=0))]


def _swap_while_better(
    tables: Tables, meetings: Meetings, span: int, misfit: Callable[[int, int], float | None]
) -> None:
    """Makes the best swap between two tables at most `span` apart, until none is left that helps.

    A swap helps if it leaves fewer repeats, or as many with less `misfit`. That says how badly an entrant suits a
    table, and is None where they may not sit.
    """

    def change(leaving: int, coming: int, table: int) -> tuple[int, float] | None:
        before, after = misfit(leaving, table), misfit(coming, table)
        if before is None or after is None:
            return None
        others = [other for other in tables[table] if other != leaving]
        return sum(meetings[coming, other] - meetings[leaving, other] for other in others), after - before

    def swap_best(upper: int, lower: int) -> bool:
        swaps = []
        for one, other in product(tables[upper], tables[lower]):
            if (above := change(one, other, upper)) and (below := change(other, one, lower)):
                swaps.append(((above[0] + below[0], above[1] + below[1]), one, other))
        if not swaps or min(swaps)[0] >= (0, 0):
            return False
        _, one, other = min(swaps)
        tables[upper][tables[upper].index(one)], tables[lower][tables[lower].index(other)] = other, one
        return True

    neighbors = [(upper, lower) for upper, lower in combinations(range(len(tables)), 2) if lower - upper <= span]
    swapped = True
    while swapped:
        swapped = sum(swap_best(upper, lower) for upper, lower in neighbors) > 0
