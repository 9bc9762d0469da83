"""Dates in a club's time zone. Seven in the evening stays seven in the evening when the clocks change."""

from calendar import monthrange
from datetime import UTC, datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo

REMINDERS = (timedelta(days=1), timedelta(minutes=15))  # ahead of a start


def days_later(moment: datetime, days: int, zone: ZoneInfo) -> datetime:
    return (moment.astimezone(zone) + timedelta(days=days)).astimezone(UTC)


def months_later(moment: datetime, months: int, zone: ZoneInfo) -> datetime:
    """On the same day of the month, or on the last day of a month that is too short."""
    local = moment.astimezone(zone)
    year, month = divmod(12 * local.year + local.month - 1 + months, 12)
    day = min(local.day, monthrange(year, month + 1)[1])
    return local.replace(year=year, month=month + 1, day=day).astimezone(UTC)


def next_repeat(first: datetime, after: datetime, zone: ZoneInfo, *, monthly: bool) -> datetime:
    repeats = (months_later(first, n, zone) if monthly else days_later(first, 7 * n, zone) for n in count(1))
    return next(moment for moment in repeats if moment > after)


def last_time_before(end: datetime, time_of_day: time, zone: ZoneInfo) -> datetime:
    that_day = datetime.combine(end.astimezone(zone).date(), time_of_day, zone)
    return that_day.astimezone(UTC) if that_day < end else (that_day - timedelta(days=1)).astimezone(UTC)


def next_reminder(start: datetime | None, now: datetime) -> datetime | None:
    return next((start - ahead for ahead in REMINDERS if start - ahead > now), None) if start else None
