"""A club's standings: what each match gave its members, and what that adds up to."""

from django.conf import settings
from django.db import models

from clubs.models import ClubOwned
from games.models.matches import Match

ALL_TIME = "all"  # a period, like the months


class MatchPoints(ClubOwned):
    match = models.ForeignKey(Match, models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField(help_text="For the daily limit. It starts in the morning, by the club’s clock.")
    month = models.CharField(max_length=7, help_text="By the club’s clock, as 2026-03.")
    points = models.FloatField(help_text="After the daily limit.")

    class Meta:
        verbose_name_plural = "match points"
        constraints = [models.UniqueConstraint(fields=["match", "user"], name="points_once_a_match")]
        indexes = [models.Index(fields=["user", "club", "day"], name="points_of_a_day")]

    def __str__(self) -> str:
        return f"{self.user}: {self.points:.1f}"


class PointsTotal(ClubOwned):
    """A player's row in the standings of one period."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    period = models.CharField(max_length=7, help_text="A month, as 2026-03, or “all”.")
    tenths = models.PositiveIntegerField(default=0, help_text="Of a point.")
    matches = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "club", "period"], name="one_total_a_period")]
        indexes = [models.Index(fields=["club", "period", "-tenths", "user"], name="standings_in_order")]

    def __str__(self) -> str:
        return f"{self.user}: {self.points}"

    @property
    def points(self) -> float:
        return self.tenths / 10
