"""An event, and who has entered it."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from accounts.models import User
from clubs.models import ClubOwned
from games.engine.rules import Rules, for_rounds
from games.models import Table
from games.models.tables import Ruled, new_table_id
from games.words import rules_name, rules_text

MIN_ENTRANTS, MAX_ENTRANTS = 2, 128
TITLE_LENGTH, DESCRIPTION_LENGTH = 60, 1000


class Format(models.TextChoices):
    SWISS = "swiss", gettext_lazy("Swiss")
    KNOCKOUT = "knockout", gettext_lazy("Knockout")
    LEAGUE = "league", gettext_lazy("League")


class Way(models.TextChoices):
    """How a stage is played."""

    TOGETHER = "together", gettext_lazy("Everybody at once")
    APPOINTMENT = "appointment", gettext_lazy("By appointment")
    SAME_DEAL = "same_deal", gettext_lazy("Same deal, any time")
    REAL_CARDS = "real_cards", gettext_lazy("With real cards")


class Pace(models.TextChoices):
    """When each stage after the first begins."""

    BREAK = "break", gettext_lazy("After a short break")
    TIMETABLE = "timetable", gettext_lazy("On set dates")
    BY_HAND = "by_hand", gettext_lazy("When the organizer says")


class Repeat(models.TextChoices):
    NEVER = "never", gettext_lazy("Doesn’t repeat")
    WEEKLY = "weekly", gettext_lazy("Every week")
    MONTHLY = "monthly", gettext_lazy("Every month")


def new_seed() -> str:
    return secrets.token_hex(16)


class Event(Ruled):
    class State(models.TextChoices):
        UPCOMING = "upcoming", pgettext_lazy("event", "Coming up")
        RUNNING = "running", pgettext_lazy("event", "In progress")
        FINISHED = "finished", pgettext_lazy("event", "Finished")
        CANCELED = "canceled", pgettext_lazy("event", "Canceled")

    id = models.CharField(primary_key=True, max_length=12, default=new_table_id, editable=False)
    organizer = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="Who last wrote the title or the description.",
    )
    title = models.CharField(max_length=TITLE_LENGTH, blank=True, help_text="Without one, the format names it.")
    description = models.TextField(max_length=DESCRIPTION_LENGTH, blank=True)
    format = models.CharField(max_length=10, choices=Format)
    way = models.CharField(max_length=12, choices=Way)
    starts_at = models.DateTimeField()

    stage_count = models.PositiveSmallIntegerField(null=True, blank=True, help_text="Empty in a knockout.")
    best_of = models.PositiveSmallIntegerField(null=True, blank=True, help_text="How many matchdays count, or all.")
    table_size = models.PositiveSmallIntegerField()
    rounds = models.PositiveSmallIntegerField(null=True, blank=True, help_text="Of a match. Empty: to the target.")
    pace = models.CharField(max_length=10, choices=Pace)
    break_minutes = models.PositiveSmallIntegerField()
    days_per_stage = models.PositiveSmallIntegerField(help_text="From one set date to the next, and a window’s length.")
    default_time = models.TimeField(null=True, blank=True, help_text="For tables that agree on no appointment.")

    max_entrants = models.PositiveSmallIntegerField()
    guests_allowed = models.BooleanField()
    pairs_allowed = models.BooleanField()
    head_starts_allowed = models.BooleanField()

    repeat = models.CharField(max_length=10, choices=Repeat)
    series_starts_at = models.DateTimeField(help_text="Repeats are counted from it, so that they never drift.")
    previous = models.OneToOneField("self", models.SET_NULL, null=True, blank=True, related_name="next")

    state = models.CharField(max_length=10, choices=State, default=State.UPCOMING.value)
    too_few = models.BooleanField(default=False, help_text="It was canceled for having fewer than two entrants.")
    free_table = models.ForeignKey(Table, models.SET_NULL, null=True, blank=True, related_name="+")
    seed = models.CharField(max_length=32, default=new_seed, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [models.Index(fields=["club", "state", "starts_at"])]

    def __str__(self) -> str:
        return self.title or self.plain_title

    @property
    def plain_title(self) -> str:
        """A name for it that nobody typed."""
        if self.format == Format.LEAGUE:
            return _("League")
        return _("Knockout tournament") if self.is_knockout else _("Swiss tournament")

    @property
    def url(self) -> str:
        return self.club.url("event", self.id)

    @property
    def follow_key(self) -> str:
        return self.id

    @property
    def is_knockout(self) -> bool:
        return self.format == Format.KNOCKOUT

    @property
    def is_over(self) -> bool:
        return self.state in (self.State.FINISHED, self.State.CANCELED)

    @property
    def has_windows(self) -> bool:
        """Whether a stage is played at any time within some days."""
        return self.way in (Way.APPOINTMENT, Way.SAME_DEAL)

    @property
    def stage_break(self) -> timedelta:
        return timedelta(minutes=self.break_minutes)

    @property
    def match_rules(self) -> Rules:
        """As a table plays them."""
        return for_rounds(self.rules, self.rounds) if self.rounds else self.rules

    @property
    def rules_name(self) -> str:
        return rules_name(self.match_rules, bool(self.rounds))

    @property
    def rules_text(self) -> list[str]:
        return rules_text(self.match_rules, bool(self.rounds))


class Entry(ClubOwned):
    """An entrant: a player, a pair, or only a name."""

    class State(models.TextChoices):
        ENTERED = "entered", pgettext_lazy("entrant", "Entered")
        RESERVE = "reserve", pgettext_lazy("entrant", "On the waiting list")
        OUT = "out", pgettext_lazy("entrant", "Out")  # of a knockout
        WITHDRAWN = "withdrawn", pgettext_lazy("entrant", "Withdrew")
        NO_SHOW = "no_show", pgettext_lazy("entrant", "No-show")
        REMOVED = "removed", pgettext_lazy("entrant", "Removed by the organizer")

    event = models.ForeignKey(Event, models.CASCADE, related_name="entries")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+")
    partner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+")
    invited = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="Asked to be the partner, and has not answered.",
    )
    name = models.CharField(max_length=24, blank=True, help_text="Of an entrant with no account.")
    state = models.CharField(max_length=10, choices=State, default=State.ENTERED.value)
    real_cards = models.BooleanField(default=False)
    nertz_size = models.PositiveSmallIntegerField(null=True, blank=True, help_text="A head start.")
    created_at = models.DateTimeField(auto_now_add=True)

    # A copy of the final standings, for players' pages
    place = models.PositiveSmallIntegerField(null=True, blank=True)
    points = models.FloatField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]
        verbose_name_plural = "entries"
        constraints = [
            models.UniqueConstraint(fields=["event", "user"], name="one_entry_a_player"),
            models.UniqueConstraint(fields=["event", "partner"], name="one_entry_a_partner"),
        ]

    def __str__(self) -> str:
        return " & ".join(person.shown_name for person in self.people) or self.name or _("Player")

    @property
    def people(self) -> list[User]:
        return [person for person in (self.user, self.partner) if person]

    @property
    def user_ids(self) -> list[int]:
        return [user_id for user_id in (self.user_id, self.partner_id) if user_id]

    @property
    def is_playing(self) -> bool:
        """Whether the next stage will seat them."""
        return self.state == self.State.ENTERED
