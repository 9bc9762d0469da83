"""Reading a club's standings, from each player's totals and never from the matches. Call these in the club's scope."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from django.db.models import Count, QuerySet
from django.utils import timezone

from clubs.models import Club
from clubs.permissions import Visitor, banned_users
from games.models.standings import ALL_TIME, PointsTotal


class Row(NamedTuple):
    total: PointsTotal
    rank: int


def this_month(club: Club) -> str:
    return f"{timezone.localtime(timezone=club.zone):%Y-%m}"


def first_day(month: str) -> date:
    return date.fromisoformat(f"{month}-01")


def periods(club: Club) -> list[str]:
    """This month, all time, and then every earlier month back to the club's first match."""
    now = this_month(club)
    earliest = PointsTotal.objects.order_by("period").values_list("period", flat=True).first() or now
    years = range(int(now[:4]), int(earliest[:4]) - 1, -1)
    months = (f"{year}-{month:02}" for year in years for month in range(12, 0, -1))
    return [now, ALL_TIME, *(month for month in months if earliest <= month < now)]


def usual_period(club: Club) -> str:
    """This month; or all time, while nobody has played this month."""
    month = this_month(club)
    return month if totals(club, month).exists() or not totals(club, ALL_TIME).exists() else ALL_TIME


def totals(club: Club, period: str) -> QuerySet[PointsTotal]:
    """Best first. Bans come and go by the clock, so they are taken off as it is read."""
    shown = PointsTotal.objects.filter(period=period).exclude(user__in=banned_users(club))
    return shown.order_by("-tenths", "user_id")


def rows(everybody: QuerySet[PointsTotal], chosen: QuerySet[PointsTotal], viewer: Visitor) -> list[Row]:
    """The chosen totals and the viewer's own, each with its rank among everybody. Equal points share a rank."""
    # Ids first, so that skipping to a late page reads only the index.
    user_ids = [*chosen.values_list("user", flat=True), *([viewer.pk] if viewer.pk else [])]
    shown = everybody.filter(user__in=user_ids).select_related("user").order_by()
    return _ranked(everybody, sorted(shown, key=lambda total: (-total.tenths, total.user_id)))


def _ranked(everybody: QuerySet[PointsTotal], shown: Sequence[PointsTotal]) -> list[Row]:
    if not shown:
        return []
    ties = everybody.filter(tenths__gt=shown[-1].tenths).order_by().values_list("tenths").annotate(Count("pk"))
    return [Row(total, 1 + sum(size for tenths, size in ties if tenths > total.tenths)) for total in shown]
