"""Who in the queue plays whom."""

from collections.abc import Collection, Iterable, Sequence
from heapq import nsmallest
from itertools import combinations

from msgspec import Struct

SEATS = 4
PATIENCE_S = {SEATS: 0, 3: 8, 2: 15}  # how long somebody must have waited before a table of so many people will do
FIRST_REACH = 150  # rating points
REACH_A_SECOND = 15
NEIGHBOURS = 9  # how many of the nearest in rating are tried together


class Waiter(Struct, frozen=True):
    user: int
    rating: float
    waited_s: float

    @property
    def reach(self) -> float:
        return FIRST_REACH + REACH_A_SECOND * self.waited_s


Group = tuple[Waiter, ...]
Apart = Collection[frozenset[int]]


def groups(waiters: Iterable[Waiter], apart: Apart = ()) -> list[Group]:
    """Full tables first, and for each size whoever has waited longest first. No pair in `apart` shares a table."""
    free = {waiter.user: waiter for waiter in sorted(waiters, key=lambda waiter: (-waiter.waited_s, waiter.user))}
    found = []
    for size, patience_s in PATIENCE_S.items():
        for first in list(free.values()):
            if first.user in free and first.waited_s >= patience_s:
                group = _group_around(first, list(free.values()), size, apart)
                if group:
                    found.append(group)
                for waiter in group:
                    del free[waiter.user]
    return found


def suit(one: Waiter, other: Waiter, apart: Apart) -> bool:
    """By the mean of their reaches: by the lesser, a busy queue would never seat its best player."""
    near = abs(one.rating - other.rating) <= (one.reach + other.reach) / 2
    return near and frozenset((one.user, other.user)) not in apart


def _group_around(first: Waiter, free: Sequence[Waiter], size: int, apart: Apart) -> Group:
    suitable = (other for other in free if other is not first and suit(first, other, apart))
    nearest = nsmallest(NEIGHBOURS, suitable, key=lambda other: abs(other.rating - first.rating))
    for others in combinations(nearest, size - 1):
        if all(suit(one, other, apart) for one, other in combinations(others, 2)):
            return (first, *others)
    return ()
