"""A player's running totals, and the records that people upload to replay."""

import secrets

from django.conf import settings
from django.db import models

from clubs.models import ClubOwned
from games.models.matches import StoredRound
from games.models.tables import Ruled


def _ratio(part: int, whole: int, scale: int = 1) -> float | None:
    return scale * part / whole if whole else None


class Career(ClubOwned):
    """Sums over a player's matches in one club, added to as each is archived."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    matches = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)

    # Only from rounds that they played alone, with no partner and no stand-in
    rounds = models.PositiveIntegerField(default=0)
    calls = models.PositiveIntegerField(default=0)
    points = models.IntegerField(default=0)
    cards = models.PositiveIntegerField(default=0, help_text="Played to the foundations.")
    play_ms = models.PositiveBigIntegerField(default=0)
    races_won = models.PositiveIntegerField(default=0)
    races_lost = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "club"], name="one_career_a_player")]

    def __str__(self) -> str:
        return f"{self.user}: {self.wins} of {self.matches}"

    @property
    def win_percent(self) -> float | None:
        return _ratio(self.wins, self.matches, 100)

    @property
    def call_percent(self) -> float | None:
        return _ratio(self.calls, self.rounds, 100)

    @property
    def points_per_round(self) -> float | None:
        return _ratio(self.points, self.rounds)

    @property
    def cards_per_minute(self) -> float | None:
        return _ratio(self.cards, self.play_ms, 60_000)

    @property
    def races(self) -> int:
        return self.races_won + self.races_lost


def new_token() -> str:
    return secrets.token_hex(12)


class Upload(Ruled):
    """A checked record, kept for a short while. It counts for nothing, and only its link leads to it."""

    token = models.CharField(primary_key=True, max_length=24, default=new_token, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    names = models.JSONField()

    def __str__(self) -> str:
        return f"Upload {self.token}"


class UploadedRound(StoredRound):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="rounds")

    class Meta:
        ordering = ["number"]
