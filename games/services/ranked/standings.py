"""Keeps ratings and leaderboards equal to what the ranked results add up to."""

from collections import Counter
from collections.abc import Collection, Iterator
from datetime import timedelta
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db import transaction
from django.db.models import Count, Max, Min, Q, Sum
from django.dispatch import receiver
from django.utils import timezone

from accounts.models import User
from accounts.signals import account_deleted
from clubs.models import Club
from clubs.scope import all_clubs, club_scope
from games.models.ranked import Board, RankedResult, Rating, Standing, Tie
from games.ranked.skill import SETTLED_AFTER

ACTIVE_FOR = timedelta(days=90)
PROVISIONAL = 10**8  # added to a row's order, which puts it below every listed player
BATCH = 200

Sums = dict[str, Any]  # a player's results in one season under one set of rules
Figure = tuple[tuple[str, str], int, int, bool]  # the board's kind and key, value, matches, provisional


def lock(club: Club) -> None:
    """Until the transaction ends, nobody else writes this club's ratings. SQLite has one writer anyway."""
    Club.objects.select_for_update(no_key=True).get(pk=club.pk)


def order_of(kind: str, value: int, provisional: bool) -> int:
    return (value if kind == Board.Kind.FASTEST else -value) + PROVISIONAL * provisional


def refresh(club: Club, user_ids: Collection[int]) -> None:
    """Writes these players' ratings and rows afresh. The caller holds the lock."""
    ordered = sorted(user_ids)
    for start in range(0, len(ordered), BATCH):
        _refresh(club, ordered[start : start + BATCH])


def retire_inactive() -> None:
    with all_clubs():
        inactive = Rating.objects.filter(played_at__lt=timezone.now() - ACTIVE_FOR)
        clubs = list(Club.objects.filter(pk__in=inactive.values("club")))
    for club in clubs:
        with club_scope(club):
            shown = Standing.objects.filter(board__kind=Board.Kind.RATING).values("user")
            user_ids = list(inactive.filter(club=club, user__in=shown).values_list("user", flat=True))
        if user_ids:
            _refresh_now(club, user_ids)


@receiver(account_deleted)
def leave_the_boards(user: User, **kwargs: Any) -> None:
    """Their results stay, nameless, because other players' ratings were computed from them."""
    with all_clubs():
        clubs = list(Club.objects.filter(pk__in=Rating.objects.filter(user=user).values("club")).order_by("pk"))
    for club in clubs:
        _refresh_now(club, [user.pk])


def _refresh_now(club: Club, user_ids: list[int]) -> None:
    with club_scope(club), transaction.atomic():
        lock(club)
        refresh(club, user_ids)


def _refresh(club: Club, user_ids: list[int]) -> None:
    sums = _sums(user_ids)
    latest = [max(part["latest"] for part in parts) for parts in sums.values()]
    boards = {(board.kind, board.key): board for board in Board.objects.all()}
    ratings, rows = [], []
    for last in RankedResult.objects.filter(pk__in=latest).select_related("user"):
        parts = sums[last.user_id]
        played = sum(part["matches"] for part in parts)
        rating = Rating(club=club, user=last.user, mu=last.mu, sigma=last.sigma, matches=played, played_at=last.at)
        ratings.append(rating)
        for (kind, key), value, matches, provisional in _figures(rating, parts):
            if (kind, key) not in boards:
                boards[kind, key] = Board.objects.create(club=club, kind=kind, key=key)
            row = Standing(club=club, board=boards[kind, key], user=last.user, value=value, matches=matches)
            row.provisional, row.order = provisional, order_of(kind, value, provisional)
            rows.append(row)
    Rating.objects.filter(user__in=user_ids).delete()
    Rating.objects.bulk_create(ratings)
    _replace_rows(club, user_ids, rows)


def _sums(user_ids: list[int]) -> dict[int, list[Sums]]:
    parts = (
        RankedResult.objects.filter(user__in=user_ids, rated=True)
        .values("user", "ranked__season", "ranked__rules")
        .annotate(matches=Count("pk"), wins=Count("pk", filter=Q(won=True)), season_points=Sum("points"))
        .annotate(fastest=Min("fastest_ms"), best=Max("best_round"), latest=Max("pk"))
        .order_by("user")
    )
    return {user: [dict(part) for part in own] for user, own in groupby(parts, itemgetter("user"))}


def _figures(rating: Rating, parts: list[Sums]) -> Iterator[Figure]:
    if rating.user.is_deleted:
        return
    so_far = 0  # A past season stays as it ended, whatever its players have done since.
    for season, own, matches in _grouped(parts, "ranked__season"):
        so_far += matches
        yield (Board.Kind.SEASON, season), sum(part["season_points"] for part in own), matches, so_far < SETTLED_AFTER
    if rating.played_at < timezone.now() - ACTIVE_FOR:
        return
    yield (Board.Kind.RATING, ""), rating.value, rating.matches, rating.provisional
    yield (Board.Kind.WINS, ""), sum(part["wins"] for part in parts), rating.matches, rating.provisional
    for rules, own, matches in _grouped(parts, "ranked__rules"):
        if times := [part["fastest"] for part in own if part["fastest"] is not None]:
            yield (Board.Kind.FASTEST, rules), min(times) // 100, matches, rating.provisional
        if scores := [part["best"] for part in own if part["best"] is not None]:
            yield (Board.Kind.ROUND, rules), max(scores), matches, rating.provisional


def _grouped(parts: list[Sums], by: str) -> Iterator[tuple[str, list[Sums], int]]:
    for key in sorted({part[by] for part in parts}):
        own = [part for part in parts if part[by] == key]
        yield key, own, sum(part["matches"] for part in own)


def _replace_rows(club: Club, user_ids: list[int], rows: list[Standing]) -> None:
    old_rows = Standing.objects.filter(user__in=user_ids)
    changes = Counter((row.board_id, row.order) for row in rows)
    changes.subtract(old_rows.values_list("board", "order"))
    old_rows.delete()
    Standing.objects.bulk_create(rows)

    sizes = {tie: change for tie, change in changes.items() if change}
    near = Tie.objects.filter(board__in={board for board, _ in sizes}, order__in={order for _, order in sizes})
    old_ties = [tie for tie in near if (tie.board_id, tie.order) in sizes]
    for tie in old_ties:
        sizes[tie.board_id, tie.order] += tie.players
    Tie.objects.filter(pk__in=[tie.pk for tie in old_ties]).delete()
    Tie.objects.bulk_create(
        Tie(club=club, board_id=board, order=order, players=size) for (board, order), size in sizes.items() if size
    )
