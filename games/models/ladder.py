from django.conf import settings
from django.db import models

from clubs.models import ClubOwned


class Climb(ClubOwned):
    """How far a player has come on one club's ladder."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    level = models.PositiveSmallIntegerField(default=0, help_text="The highest that they have beaten.")
    skipped = models.JSONField(default=list, blank=True, help_text="The levels below that which they have not beaten.")
    tried = models.PositiveSmallIntegerField(default=0, help_text="The highest that they have played. It stays open.")
    played = models.PositiveIntegerField(default=0, help_text="Ladder matches in all.")
    needed = models.PositiveIntegerField(default=0, help_text="Ladder matches until they beat that level.")
    reached_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["club", "user"], name="one_climb_a_player")]
        indexes = [models.Index(fields=["club", "-level", "needed"])]

    def __str__(self) -> str:
        return f"{self.user} at level {self.level}"

    @property
    def beaten(self) -> set[int]:
        return set(range(1, self.level + 1)) - set(self.skipped)

    def set_beaten(self, levels: set[int]) -> None:
        self.level = max(levels, default=0)
        self.skipped = [level for level in range(1, self.level) if level not in levels]
