"""What each round says about the person who played it, kept so that no page has to review it again."""

from django.conf import settings
from django.db import models

from clubs.models import ClubOwned
from games.models.matches import OwnRound


class ReviewedRound(ClubOwned):
    """An own round in which the player moved. It repeats a few figures, so that one index finds a week or a best."""

    own = models.OneToOneField(OwnRound, models.CASCADE, primary_key=True, related_name="reviewed")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    ended_at = models.DateTimeField()
    week = models.DateField(help_text="Its Monday, in the club’s time zone.")
    void = models.BooleanField(default=False)
    bests_key = models.CharField(max_length=160, blank=True, help_text="Names its rules. Empty if it sets no best.")

    points = models.SmallIntegerField()
    cards = models.PositiveSmallIntegerField(help_text="Played to the foundations.")
    duration_ms = models.PositiveIntegerField()
    call_ms = models.PositiveIntegerField(null=True, blank=True, help_text="The duration, if they called Nertz.")
    cards_per_minute = models.FloatField()
    plays = models.PositiveSmallIntegerField(help_text="To the foundations, or from the nertz pile.")
    reaction_ms = models.PositiveIntegerField(null=True, blank=True, help_text="The median wait of those plays.")
    habits = models.JSONField(default=dict, blank=True, help_text="Secret while its match is sealed: it names cards.")

    class Meta:
        indexes = [
            models.Index(fields=["user", "-ended_at"], name="latest_rounds"),
            models.Index(fields=["user", "bests_key", "-points"], name="best_points"),
            models.Index(fields=["user", "bests_key", "call_ms"], name="best_call"),
            models.Index(fields=["user", "bests_key", "-cards_per_minute"], name="best_speed"),
            models.Index(fields=["user", "bests_key", "reaction_ms"], name="best_reaction"),
        ]

    def __str__(self) -> str:
        return f"Reviewed round {self.pk}"
