"""Setting a club's ranked hour."""

from collections.abc import Collection
from datetime import time

from accounts.models import User
from clubs.audit import Act, record
from clubs.members import changing
from clubs.models import Club
from clubs.permissions import require_owner
from games.models.ranked_hour import RankedHour

DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")  # for the audit log


def set_hour(club: Club, actor: User, weekdays: Collection[int], at: time, time_zone: str) -> None:
    """With no weekdays, the club has no ranked hour. The default club's owners are the administrators."""
    values = {"weekdays": sorted(set(weekdays)), "time": at, "time_zone": time_zone}
    with changing(club):
        require_owner(actor, club)
        if not weekdays:
            if RankedHour.objects.all().delete()[0]:
                record(club, actor, Act.ENDED_RANKED_HOUR)
        elif list(RankedHour.objects.values(*values)) != [values]:
            hour, _ = RankedHour.objects.update_or_create(club=club, defaults=values)
            days = ", ".join(DAYS[day] for day in hour.weekdays)
            record(club, actor, Act.SET_RANKED_HOUR, detail=f"{days} at {hour}")
