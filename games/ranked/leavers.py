"""How long leaving ranked matches keeps a player out of the queue."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from msgspec import Struct

REMEMBERED = timedelta(days=7)
WAITS = [timedelta(minutes=minutes) for minutes in (0, 0, 5, 15, 45, 120)]  # by matches left


class Penalty(Struct, frozen=True):
    matches_left: int
    until: datetime


def penalty(left_at: Iterable[datetime], now: datetime) -> Penalty | None:
    """The wait for the queue, if it is still running. Once a week is forgiven: connections do fail."""
    recent = [moment for moment in left_at if moment > now - REMEMBERED]
    if not (wait := WAITS[min(len(recent), len(WAITS) - 1)]):
        return None
    until = max(recent) + wait
    return Penalty(len(recent), until) if until > now else None
