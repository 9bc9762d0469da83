"""Keeps a club's standings equal to what its stored verdicts add up to. Call these in the club's scope."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import date, datetime
from typing import Any

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum
from django.dispatch import receiver

from accounts.models import User
from accounts.signals import account_deleted, collect_data
from clubs.models import Club
from clubs.scope import all_clubs, club_scope
from games import kinds
from games.models import Match, Participant
from games.models.standings import ALL_TIME, MatchPoints, PointsTotal
from games.ranked.club_points import Player, day_of, in_tenths, points_of_a_day

BATCH = 200


def update(match: Match) -> None:
    """For a match that has a new verdict. Through the daily limit, it can change its players' other points that day."""
    assert match.finished_at
    club, counts = match.club, _counted_matches(match.club).filter(pk=match.pk).exists()
    players = list(match.participants.values_list("user", flat=True)) if counts else []
    before = dict(MatchPoints.objects.filter(match=match).values_list("user", "day"))
    if not before and len(players) < 2:
        return
    user_ids = sorted({*before, *players})
    day = next(iter(before.values()), _day(club, match.finished_at))
    _lock(club, user_ids)
    of_the_day = MatchPoints.objects.filter(user__in=user_ids, day=day)
    match_ids = {*of_the_day.exclude(match=match).values_list("match", flat=True), *([match.pk] if counts else [])}
    rows = _points(club, day, match_ids)
    of_the_day.delete()
    _store(row for row in rows if row.user_id in user_ids)
    _add_up(club, user_ids)


def rebuild(club: Club) -> None:
    """Works everything out again, a day at a time, so that the site can stay up."""
    finished = _counted_matches(club).order_by("finished_at").values_list("pk", "finished_at")
    by_day: defaultdict[date, list[int]] = defaultdict(list)
    for pk, finished_at in finished:
        assert finished_at
        by_day[_day(club, finished_at)].append(pk)
    for day, match_ids in by_day.items():
        with transaction.atomic():
            MatchPoints.objects.filter(match__in=match_ids).delete()
            _store(_points(club, day, match_ids))
    with_points = MatchPoints.objects.values_list("user", flat=True)
    user_ids = sorted(with_points.union(PointsTotal.objects.values_list("user", flat=True)))
    for start in range(0, len(user_ids), BATCH):
        with transaction.atomic():
            _lock(club, user_ids[start : start + BATCH])
            _add_up(club, user_ids[start : start + BATCH])


@receiver(account_deleted)
def leave_the_standings(user: User, **kwargs: Any) -> None:
    """Their opponents keep their points. A merged guest is deleted too, once their matches are the account's."""
    with all_clubs():
        still_theirs = Participant.objects.filter(user=user, match=OuterRef("match"))
        moved = MatchPoints.objects.filter(~Exists(still_theirs), user=user).values("match")
        matches = list(Match.objects.filter(pk__in=moved).select_related("club").order_by("pk"))
        MatchPoints.objects.filter(user=user).delete()
        PointsTotal.objects.filter(user=user).delete()
    for match in matches:
        with club_scope(match.club):
            update(match)


@receiver(collect_data)
def standings_data(user: User, **kwargs: Any) -> dict[str, Any]:
    with all_clubs():
        totals = PointsTotal.objects.filter(user=user).select_related("club").order_by("club", "period")
        return {
            "standings": [
                {"club": total.club.name, "period": total.period, "points": total.points, "matches": total.matches}
                for total in totals
            ]
        }


def _counted_matches(club: Club) -> QuerySet[Match]:
    """The default club is everybody's, so it counts only the matches that anybody may see."""
    counted = Q()
    for kind in kinds.KINDS.values():
        if kind.in_club_history:
            counted |= Q(kind_name=kind.name) & (kind.public_matches if club.is_default else Q())
    return Match.objects.filter(counted, finished_at__isnull=False)


def _day(club: Club, moment: datetime) -> date:
    return day_of(moment.astimezone(club.zone))


def _lock(club: Club, user_ids: list[int]) -> None:
    """Holds these players' all-time rows until the commit, making any that are missing. The ids are in order."""
    rows = [PointsTotal(club=club, user_id=user_id, period=ALL_TIME) for user_id in user_ids]
    PointsTotal.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["user", "club", "period"], update_fields=["period"]
    )


def _points(club: Club, day: date, match_ids: Collection[int]) -> list[MatchPoints]:
    """Unsaved rows for these matches of one day. A deleted account is still an opponent, but gets no row."""
    people = Participant.objects.filter(match__in=match_ids).values_list(
        "match",
        "match__finished_at",
        "user__deleted_at",
        "user",
        "seat",
        "seat__place",
        "result",
        "left",
        "first_round",
    )
    matches: defaultdict[int, list[Player]] = defaultdict(list)
    months, deleted = {}, set()
    for match_id, finished_at, deleted_at, user_id, seat, place, result, left, first_round in people:
        assert finished_at
        matches[match_id].append(Player(user_id, seat, place, result, left, first_round))
        months[match_id] = f"{finished_at.astimezone(club.zone):%Y-%m}"
        if deleted_at:
            deleted.add(user_id)
    return [
        MatchPoints(club=club, match_id=match_id, user_id=user, day=day, month=months[match_id], points=float(points))
        for user, by_match in points_of_a_day(matches).items()
        for match_id, points in by_match.items()
        if user not in deleted
    ]


def _store(rows: Iterable[MatchPoints]) -> None:
    """A row can be there already, under another day, if the club has changed its time zone."""
    MatchPoints.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["match", "user"], update_fields=["day", "month", "points"]
    )


def _add_up(club: Club, user_ids: list[int]) -> None:
    months = MatchPoints.objects.filter(user__in=user_ids).values_list("user", "month")
    sums: defaultdict[tuple[int, str], tuple[float, int]] = defaultdict(lambda: (0, 0))
    for user_id, month, points, matches in months.annotate(sum=Sum("points"), matches=Count("pk")):
        for key in ((user_id, month), (user_id, ALL_TIME)):
            sums[key] = sums[key][0] + points, sums[key][1] + matches
    PointsTotal.objects.filter(user__in=user_ids).delete()
    PointsTotal.objects.bulk_create(
        PointsTotal(club=club, user_id=user_id, period=period, tenths=in_tenths(points), matches=matches)
        for (user_id, period), (points, matches) in sums.items()
    )
