"""What is kept for good: a match with its verdict, its seats, the people who played them, and its rounds."""

from typing import TYPE_CHECKING

import msgspec
from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from clubs.models import ClubOwned
from games.bots.profile import Profile
from games.engine import round as engine
from games.engine import scoring
from games.engine.record import Record, RoundRecord, SeatRecord, record_of
from games.engine.rules import Rules
from games.live.verdict import UNPLAYED, Conduct, Judged, Result, Verdict
from games.models.tables import OfAKind, Table

if TYPE_CHECKING:
    from games.models.ranked import RankedResult


class Match(OfAKind):
    """Its verdict is its `void` and `placed`, each seat's `place` and `won`, and each participant's `result`."""

    class Void(models.TextChoices):
        UNPLAYED = UNPLAYED, _("not enough people made a move")
        INTERRUPTED = "interrupted", _("the server lost the match")
        EXPIRED = "expired", _("the table ran out of time")
        CLOSED = "closed", _("a moderator closed the table")
        CONFLICT = "conflict", _("one of its players removed another")
        MODERATOR = "moderator", _("a moderator voided the match")

    table = models.OneToOneField(Table, models.CASCADE, related_name="match")
    started_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True, blank=True)
    ending = models.CharField(max_length=12, blank=True, help_text="“played” if it was played to its end.")
    void = models.CharField(max_length=12, choices=Void, blank=True, help_text="Why it counts for nothing.")
    placed = models.PositiveIntegerField(default=0, help_text="How many took a place: seats, people or entrants.")

    class Meta:
        verbose_name_plural = "matches"
        indexes = [models.Index(fields=["club", "-id"])]

    def __str__(self) -> str:
        return f"Match {self.table_id}"

    @property
    def url(self) -> str:
        return self.club.url(self.kind.entered_at or "match", self.table_id)

    def named_seats(self) -> list["MatchSeat"]:
        return list(self.seats.prefetch_related("participants__user"))

    def record(self) -> Record:
        """With the players' names as they are today."""
        seats = [SeatRecord.of(str(seat), list(map(str, seat.participants.all()))) for seat in self.named_seats()]
        return record_of(self.rules, seats, list(self.rounds.all()))

    def verdict(self) -> Verdict:
        """As it was stored."""
        seats = list(self.seats.all())
        return Verdict(
            places=tuple(seat.place for seat in seats),
            placed=self.placed,
            winner=next((seat.index for seat in seats if seat.won), None),
            people=tuple(participant.judged for participant in self.participants.select_related("seat")),
            void=self.void or None,
        )


class MatchSeat(ClubOwned):
    """A deck and its score. Without participants, it is a bot's own seat or a name that was typed."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="seats")
    index = models.PositiveSmallIntegerField()
    bot_name = models.CharField(max_length=40, blank=True)
    bot = models.JSONField(null=True, blank=True, help_text="The profile, at a bot’s own seat.")
    typed_name = models.CharField(max_length=24, blank=True, help_text="Of a player with no account, entered by hand.")
    back = models.PositiveSmallIntegerField(default=0)
    total = models.IntegerField(default=0)
    place = models.PositiveIntegerField(null=True, blank=True, help_text="From 1. Empty if the seat takes none.")
    won = models.BooleanField(default=False)

    class Meta:
        ordering = ["index"]
        constraints = [models.UniqueConstraint(fields=["match", "index"], name="each_seat_once")]

    def __str__(self) -> str:
        return self.bot_name or self.typed_name or " & ".join(map(str, self.participants.all()))

    @property
    def is_pair(self) -> bool:
        return len(self.participants.all()) > 1

    @property
    def has_the_win(self) -> bool:
        """A seat that won has no win to show if its people played too few of the rounds."""
        people = self.participants.all()
        return self.won and (not people or any(one.result == Result.WON for one in people))

    @property
    def profile(self) -> Profile | None:
        return None if self.bot is None else Profile(**self.bot)


class Participant(ClubOwned):
    """A person who played a seat, from one round on, and what the match was for them."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="participants")
    seat = models.ForeignKey(MatchSeat, models.CASCADE, related_name="participants")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", db_index=False)
    first_round = models.PositiveSmallIntegerField(default=1)
    rounds_played = models.PositiveSmallIntegerField(default=0, help_text="In which they made a move themselves.")
    stand_in_ms = models.PositiveIntegerField(default=0)
    result = models.CharField(max_length=10, choices=[(result.value, result.title()) for result in Result])
    left = models.BooleanField(default=False, help_text="The match is held against them as a leaver.")
    credited = models.JSONField(default=dict, blank=True, help_text="What this match has added to their career.")

    rating: "RankedResult | None" = None  # filled in for the pages that show it

    class Meta:
        ordering = ["seat_id", "pk"]
        indexes = [models.Index(fields=["user", "club", "-match"], name="matches_of_a_player")]

    def __str__(self) -> str:
        return str(self.user)

    @property
    def conduct(self) -> Conduct:
        return Conduct(self.user_id, self.seat.index, self.first_round, self.rounds_played, self.stand_in_ms, self.left)

    @property
    def judged(self) -> Judged:
        return Judged(self.user_id, self.seat.index, Result(self.result), self.left, self.rounds_played)


class StoredRound(ClubOwned):
    number = models.PositiveSmallIntegerField(help_text="From 1.")
    duration_ms = models.PositiveIntegerField()
    nertz_sizes = models.JSONField(help_text="Each seat’s nertz pile, as it was dealt.")
    outcome = models.JSONField(help_text="How it ended, who called, and each seat’s sum.")
    play = models.JSONField(help_text="The decks and the events, as in the match record.")

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"Round {self.number}"

    @property
    def result(self) -> scoring.Result:
        return msgspec.convert(self.outcome, scoring.Result)

    @property
    def record(self) -> RoundRecord:
        return msgspec.convert(self.play, RoundRecord)

    def dealt(self, rules: Rules) -> engine.Round:
        return engine.deal(rules, self.record.piles, self.nertz_sizes)


class Round(StoredRound):
    match = models.ForeignKey(Match, models.CASCADE, related_name="rounds")
    ended_at = models.DateTimeField()
    away_ms = models.PositiveIntegerField(default=0, help_text="How long it stood still with its people away.")
    by_bot = models.JSONField(default=list, blank=True, help_text="The seats at which a bot made any move.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["match", "number"], name="each_round_once")]


class OwnRound(ClubOwned):
    """A participant's figures from a round with no partner and no stand-in. They are credited with no others."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="own_rounds", db_index=False)
    round = models.ForeignKey(Round, models.CASCADE, related_name="+")
    duration_ms = models.PositiveIntegerField()
    called = models.BooleanField()
    points = models.SmallIntegerField()
    cards = models.PositiveSmallIntegerField(help_text="Played to the foundations.")
    races_won = models.PositiveSmallIntegerField()
    races_lost = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["participant", "round"], name="each_own_round_once")]

    def __str__(self) -> str:
        return f"{self.participant}: {self.points}"
