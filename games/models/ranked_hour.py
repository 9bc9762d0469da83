"""The hour at which a club's players agree to come to the ranked queue."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from django.db import models

from clubs.models import ClubOwned

LENGTH = timedelta(hours=1)


class RankedHour(ClubOwned):
    weekdays = models.JSONField(help_text="At least one. Monday is 0.")
    time = models.TimeField()
    time_zone = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["club"], name="one_ranked_hour_a_club")]

    def __str__(self) -> str:
        return f"{self.time:%H:%M} {self.time_zone}"

    def next_start(self, now: datetime) -> datetime:
        """Of the hour that is on now, or else of the next.

        It follows the wall clock. A time that the clocks skip comes an hour later, and one they repeat comes once.
        """
        zone = ZoneInfo(self.time_zone)
        days = (now.astimezone(zone).date() + timedelta(days=ahead) for ahead in range(-1, 8))
        starts = (datetime.combine(day, self.time, zone) for day in days if day.weekday() in self.weekdays)
        return next(start for start in (start.astimezone(UTC) for start in starts) if now < start + LENGTH)
