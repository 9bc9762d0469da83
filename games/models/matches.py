"""What is kept for good: a match, each player's result, and its rounds."""

import msgspec
from django.conf import settings
from django.db import models

from clubs.models import ClubOwned
from games.engine import scoring
from games.engine.record import Record, RoundRecord, SeatRecord
from games.models.tables import Kind, Ruled, Table


class Match(Ruled):
    table = models.OneToOneField(Table, models.CASCADE, related_name="match")
    kind = models.CharField(max_length=12, choices=Kind)
    started_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True, blank=True)
    ending = models.CharField(max_length=12, blank=True, help_text="“played” if it was played to its end.")

    class Meta:
        verbose_name_plural = "matches"
        indexes = [models.Index(fields=["club", "-id"])]

    def __str__(self) -> str:
        return f"Match {self.table_id}"

    @property
    def url(self) -> str:
        return self.club.url("match", self.table_id)

    def record(self) -> Record:
        """With the players' names as they are today."""
        seats = tuple(SeatRecord(str(player)) for player in self.players.select_related("user"))
        return Record(seats, tuple(round.record for round in self.rounds.all()), self.rules)


class Player(ClubOwned):
    """One seat of a match, and how it did."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="players")
    seat = models.PositiveSmallIntegerField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+")
    bot_name = models.CharField(max_length=40, blank=True)
    bot = models.JSONField(null=True, blank=True, help_text="The profile, at a bot’s own seat.")
    back = models.PositiveSmallIntegerField(default=0)
    total = models.IntegerField(default=0)
    place = models.PositiveSmallIntegerField(default=1, help_text="From 1, by total; a ranked leaver is last.")
    won = models.BooleanField(default=False)
    left = models.BooleanField(default=False, help_text="Had left, or was away with a stand-in, at the end.")
    moved = models.BooleanField(default=False, help_text="Made at least one move themselves.")
    stand_in_ms = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["seat"]
        indexes = [models.Index(fields=["user", "club", "-match"])]
        constraints = [models.UniqueConstraint(fields=["match", "seat"], name="one_result_a_seat")]

    def __str__(self) -> str:
        return str(self.user or self.bot_name)


class Round(ClubOwned):
    match = models.ForeignKey(Match, models.CASCADE, related_name="rounds")
    number = models.PositiveSmallIntegerField(help_text="From 1.")
    ended_at = models.DateTimeField()
    duration_ms = models.PositiveIntegerField()
    outcome = models.JSONField(help_text="How it ended, who called, and each seat’s sum.")
    by_bot = models.JSONField(default=list, blank=True, help_text="The seats at which a bot made any move.")
    play = models.JSONField(help_text="The decks and the events, as in the match record.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["match", "number"], name="each_round_once")]

    def __str__(self) -> str:
        return f"Round {self.number}"

    @property
    def result(self) -> scoring.Result:
        return msgspec.convert(self.outcome, scoring.Result)

    @property
    def record(self) -> RoundRecord:
        return msgspec.convert(self.play, RoundRecord)
