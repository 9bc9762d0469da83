"""Reading a leaderboard, at a cost that follows its number of distinct values and not its number of players."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from django.db.models import QuerySet

from accounts.models import User
from accounts.search import matching
from clubs.permissions import banned_users
from games.models.ranked import Board, Standing, Tie


class Row(NamedTuple):
    standing: Standing
    rank: int | None  # None while provisional


class Leaderboard:
    """The rows in order, for a paginator. Bans come and go by the clock, so they are taken off as it is read."""

    def __init__(self, board: Board) -> None:
        self.board = board
        standings = Standing.objects.filter(board=board)
        banned = dict(standings.filter(user__in=banned_users(board.club)).values_list("user", "order"))
        sizes = dict(Tie.objects.filter(board=board).order_by("order").values_list("order", "players"))
        for order in banned.values():
            sizes[order] = sizes.get(order, 1) - 1
        self.standings = standings.exclude(user__in=banned).order_by("order", "user_id")
        self.orders = sorted(sizes)
        self.ahead = [0, *accumulate(sizes[order] for order in self.orders)]  # of each tie, and then of everybody

    def __len__(self) -> int:
        return self.ahead[-1]

    def __getitem__(self, span: slice) -> list[Standing]:
        if span.start >= len(self):
            return []
        tie = bisect_right(self.ahead, span.start) - 1
        skipped = span.start - self.ahead[tie]
        # Ids first, so that skipping through a large tie reads only the index.
        from_tie = self.standings.filter(order__gte=self.orders[tie]).values_list("user", flat=True)
        user_ids = list(from_tie[skipped : skipped + span.stop - span.start])
        page = Standing.objects.filter(board=self.board, user__in=user_ids).select_related("user")
        return sorted(page, key=lambda standing: (standing.order, standing.user_id))

    def search(self, name: str) -> QuerySet[Standing]:
        return self.standings.filter(matching(name, "user__username")).select_related("user")

    def standing_of(self, user: User) -> Standing | None:
        return self.standings.filter(user=user).select_related("user").first()

    def ranked(self, standings: Iterable[Standing]) -> list[Row]:
        return [
            Row(standing, None if standing.provisional else 1 + self.ahead[bisect_left(self.orders, standing.order)])
            for standing in standings
        ]
