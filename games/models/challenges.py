"""A challenge gives everybody the same deal, to play when they like. The daily deal and practice are challenges too."""

from functools import cached_property

import msgspec
from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from msgspec import Struct

from clubs.models import ClubOwned
from games import words
from games.bots.profile import Profile
from games.models.tables import Ruled, Table, new_table_id

MAX_ROUNDS = 5


class Audience(models.TextChoices):
    NAMED = "named"
    LINK = "link"
    CLUB = "club"
    DAILY = "daily"
    PRACTICE = "practice"
    EVENT = "event"  # It has no creator. A higher app says who plays, and closes it.


class Challenge(Ruled):
    """Its rules have no target, last round or handicap."""

    id = models.CharField(primary_key=True, max_length=12, default=new_table_id, editable=False)
    audience = models.CharField(max_length=10, choices=Audience)
    creator = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+")
    day = models.DateField(null=True, blank=True, help_text="Of a daily deal.")
    previous = models.OneToOneField("self", models.SET_NULL, null=True, blank=True, related_name="return_match")
    event_path = models.CharField(max_length=200, blank=True, help_text="The page of the event that it is for.")
    rounds = models.PositiveSmallIntegerField()
    bots = models.JSONField(help_text="Their profiles.")
    known = models.BooleanField(default=False, help_text="The deal is from a round that was played before.")
    created_at = models.DateTimeField(default=timezone.now)
    remind_at = models.DateTimeField(null=True, blank=True, help_text="Emptied when the reminder goes out.")
    closes_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True, blank=True, help_text="When the standings became final.")

    # Secret: no page, download or form may show these.
    deals = models.JSONField(editable=False)
    seed = models.CharField(max_length=32, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["club", "day"], name="one_daily_deal_a_day")]
        indexes = [models.Index(fields=["closes_at"], condition=models.Q(closed_at=None), name="open_challenges")]

    def __str__(self) -> str:
        if self.day:
            return _("Daily deal")
        if self.is_for_event:
            return _("Matchday deal")
        if self.is_practice or self.creator is None:
            return _("Practice")
        return _("%(name)s’s challenge") % {"name": self.creator.shown_name}

    @property
    def url(self) -> str:
        return self.club.url("past_daily", self.day) if self.day else self.club.url("challenge", self.id)

    @property
    def is_practice(self) -> bool:
        return self.audience == Audience.PRACTICE

    @property
    def is_for_event(self) -> bool:
        return self.audience == Audience.EVENT

    @property
    def is_open(self) -> bool:
        """Whether it can still be played. After the deadline, it takes a moment to be closed."""
        return self.closed_at is None and timezone.now() < self.closes_at

    @property
    def untouched_round(self) -> int:
        """What a round scores that is never played. Otherwise it would pay to stop after one good round."""
        return -self.rules.penalty * self.rules.nertz_size

    @property
    def house_rules(self) -> list[str]:
        return words.rules_text(self.rules)[1:]  # all but the target

    @property
    def profiles(self) -> list[Profile]:
        return msgspec.convert(self.bots, list[Profile])

    @property
    def opponents(self) -> str:
        levels = sorted({profile.level for profile in self.profiles})
        count = len(self.bots)
        if len(levels) == 1:
            text = ngettext("%(count)d bot at level %(lowest)d", "%(count)d bots at level %(lowest)d", count)
        else:
            text = ngettext(
                "%(count)d bot at levels %(lowest)d to %(highest)d",
                "%(count)d bots at levels %(lowest)d to %(highest)d",
                count,
            )
        return text % {"count": count, "lowest": levels[0], "highest": levels[-1]}


class Ghost(Struct, frozen=True):
    """How an entrant's round went, without a card."""

    steps: list[tuple[int, int, int]]  # the round's clock, cards in the nertz pile and points, whenever they change
    ms: int
    called: bool

    @property
    def left(self) -> int:
        return self.steps[-1][1]

    @property
    def points(self) -> int:
        return self.steps[-1][2]


class Entrant(ClubOwned):
    """Somebody who was invited or has joined, and their one attempt."""

    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="entrants")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    table = models.OneToOneField(Table, models.RESTRICT, null=True, blank=True, related_name="entrant")
    ranked = models.BooleanField(default=True, help_text="Not a guest’s attempt at the daily deal.")
    rounds_played = models.PositiveSmallIntegerField(default=0)
    played = models.JSONField(default=list, blank=True, help_text="A ghost for each round.")
    points = models.IntegerField(default=0)
    time_ms = models.PositiveIntegerField(default=0)
    finished = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["challenge", "user"], name="one_attempt_each")]
        indexes = [models.Index(fields=["challenge", "-points", "time_ms"])]

    def __str__(self) -> str:
        return str(self.user)

    @cached_property
    def ghosts(self) -> list[Ghost]:
        return msgspec.convert(self.played, list[Ghost])

    @property
    def has_result(self) -> bool:
        return self.finished and self.rounds_played > 0
