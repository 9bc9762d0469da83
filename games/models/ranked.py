"""The queue, what each ranked match meant for its people, and the ratings and leaderboards that follow from that."""

import json

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from clubs.models import ClubOwned
from games.engine.rules import Rules
from games.models.matches import Match
from games.models.tables import Table
from games.ranked.skill import NEWCOMER, SETTLED_AFTER, Skill


class Ticket(ClubOwned):
    """A place in the queue, and then at its table until that closes. One a player, so nobody is seated twice."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    rating = models.FloatField()
    joined_at = models.DateTimeField()
    seen_at = models.DateTimeField()
    table = models.ForeignKey(Table, models.CASCADE, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        return f"{self.user} in the queue"


class RankedMatch(ClubOwned):
    """A finished ranked match. These are made under the club's lock, so their ids are the order of rating."""

    match = models.OneToOneField(Match, models.CASCADE, related_name="ranked")
    season = models.CharField(max_length=7, help_text="The month by the club’s clock, as 2026-03.")
    rules = models.TextField(help_text="The key of the boards on which its records count.")

    class Meta:
        verbose_name_plural = "ranked matches"

    def __str__(self) -> str:
        return str(self.match)


class Skilled(ClubOwned):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    mu = models.FloatField(default=NEWCOMER.mu)
    sigma = models.FloatField(default=NEWCOMER.sigma)

    class Meta:
        abstract = True

    @property
    def skill(self) -> Skill:
        return Skill(self.mu, self.sigma)

    @property
    def value(self) -> int:
        return round(self.mu)


class RankedResult(Skilled):
    """One person's skill after a ranked match, beside what the boards take from its verdict."""

    ranked = models.ForeignKey(RankedMatch, models.CASCADE, related_name="results")
    at = models.DateTimeField()
    rated = models.BooleanField()
    place = models.PositiveSmallIntegerField(help_text="Among the people, with leavers last.")
    left = models.BooleanField(default=False)
    won = models.BooleanField(default=False)
    points = models.PositiveSmallIntegerField(default=0, help_text="For the season.")
    fastest_ms = models.PositiveIntegerField(null=True, blank=True)
    best_round = models.SmallIntegerField(null=True, blank=True)
    mu_before = models.FloatField(default=NEWCOMER.mu)
    sigma_before = models.FloatField(default=NEWCOMER.sigma)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "ranked"], name="rated_once")]

    def __str__(self) -> str:
        return f"{self.user} {self.change:+}"

    @property
    def before(self) -> Skill:
        return Skill(self.mu_before, self.sigma_before)

    @property
    def change(self) -> int:
        return self.value - round(self.mu_before)


class Rating(Skilled):
    matches = models.PositiveIntegerField()
    played_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["club", "user"], name="one_rating_a_player")]

    def __str__(self) -> str:
        return f"{self.value}?" if self.provisional else str(self.value)

    @property
    def provisional(self) -> bool:
        return self.matches < SETTLED_AFTER


class Board(ClubOwned):
    class Kind(models.TextChoices):
        RATING = "rating", _("Rating")
        SEASON = "season", _("Season")
        WINS = "wins", _("Wins")
        FASTEST = "fastest", _("Fastest Nertz")
        ROUND = "round", _("Best round")

    kind = models.CharField(max_length=8, choices=Kind)
    key = models.TextField(blank=True, help_text="A season’s month, or the rules of a record.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["club", "kind", "key"], name="each_board_once")]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.key}"

    @staticmethod
    def key_of(rules: Rules) -> str:
        return json.dumps(rules.changes(), sort_keys=True)

    @property
    def rules(self) -> Rules:
        return Rules(**json.loads(self.key))


class Standing(ClubOwned):
    """A player's row on a board."""

    board = models.ForeignKey(Board, models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", db_index=False)
    value = models.IntegerField(help_text="A time is in tenths of a second.")
    matches = models.PositiveIntegerField()
    provisional = models.BooleanField()
    order = models.IntegerField(help_text="Lowest first; equal for a tie.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "board"], name="one_row_a_board")]
        indexes = [models.Index(fields=["board", "order", "user", "club"])]

    def __str__(self) -> str:
        return f"{self.user}: {self.value}"


class Tie(ClubOwned):
    """How many rows of a board have one `order`. A rank is a sum over these, however many players there are."""

    board = models.ForeignKey(Board, models.CASCADE, related_name="+", db_index=False)
    order = models.IntegerField()
    players = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["board", "order"], name="each_tie_once")]

    def __str__(self) -> str:
        return f"{self.players} at {self.order}"
