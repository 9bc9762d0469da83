from django.conf import settings
from django.db import models

from clubs.models import ClubOwned


class Climb(ClubOwned):
    """How far a player has come on one club's ladder."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    level = models.PositiveSmallIntegerField(default=0, help_text="The highest that they have beaten.")
    played = models.PositiveIntegerField(default=0, help_text="Ladder matches in all.")
    needed = models.PositiveIntegerField(default=0, help_text="Ladder matches until they beat that level.")
    reached_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["club", "user"], name="one_climb_a_player")]
        indexes = [models.Index(fields=["club", "-level", "needed"])]

    def __str__(self) -> str:
        return f"{self.user} at level {self.level}"
