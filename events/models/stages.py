"""An event's stages, their tables, and what each entrant did there."""

from django.db import models
from django.utils.translation import gettext as _

from clubs.models import ClubOwned
from events.models.event import Entry, Event, Format
from games.models import Match, Table
from games.models.challenges import Challenge
from pads.models import Pad


class Stage(ClubOwned):
    """A Swiss or a league has all its stages from the start. A knockout gets each when the one before has finished."""

    class State(models.TextChoices):
        PENDING = "pending"
        SEATED = "seated"  # ahead of its start, at the organizer's wish
        RUNNING = "running"
        FINISHED = "finished"

    event = models.ForeignKey(Event, models.CASCADE, related_name="stages")
    number = models.PositiveSmallIntegerField(help_text="From 1.")
    state = models.CharField(max_length=10, choices=State, default=State.PENDING.value, db_index=True)
    starts_at = models.DateTimeField(null=True, blank=True, help_text="Empty until it is known.")
    closes_at = models.DateTimeField(null=True, blank=True, help_text="The end of its window, if it has one.")
    extended = models.BooleanField(default=False, help_text="Its window’s end was moved, which happens once.")
    remind_at = models.DateTimeField(null=True, blank=True, help_text="When the next reminder goes out.")
    challenge = models.OneToOneField(Challenge, models.SET_NULL, null=True, blank=True, related_name="+")
    alone = models.ForeignKey(
        Entry,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="Nobody else plays their way, so the stage waits for the organizer.",
    )
    asked_at = models.DateTimeField(null=True, blank=True, help_text="When the organizer was told of that.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["event", "number"], name="each_stage_once")]

    def __str__(self) -> str:
        words = _("Matchday %(number)d") if self.event.format == Format.LEAGUE else _("Stage %(number)d")
        return words % {"number": self.number}

    @property
    def has_begun(self) -> bool:
        return self.state in (self.State.RUNNING, self.State.FINISHED)


class StageTable(ClubOwned):
    """Those who meet in a stage. They play at a live `table`, on a `pad`, or in their stage's challenge."""

    class State(models.TextChoices):
        SEATED = "seated"  # it has not opened yet
        OPEN = "open"  # it waits for its players
        PLAYING = "playing"
        FINISHED = "finished"

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="tables")
    number = models.PositiveSmallIntegerField(help_text="From 1.")
    state = models.CharField(max_length=10, choices=State, default=State.SEATED.value, db_index=True)
    real_cards = models.BooleanField(default=False)
    table = models.OneToOneField(Table, models.SET_NULL, null=True, blank=True, related_name="+")
    pad = models.OneToOneField(Pad, models.SET_NULL, null=True, blank=True, related_name="+")
    match = models.OneToOneField(Match, models.SET_NULL, null=True, blank=True, related_name="+")

    opens_at = models.DateTimeField(null=True, blank=True, help_text="Empty until its stage begins.")
    agreed = models.BooleanField(default=False, help_text="Its players chose that time.")
    proposed_at = models.DateTimeField(null=True, blank=True, help_text="A time that not all have accepted yet.")
    remind_at = models.DateTimeField(null=True, blank=True, help_text="When the next reminder goes out.")
    opened_at = models.DateTimeField(null=True, blank=True)
    ready_by = models.DateTimeField(null=True, blank=True, help_text="Then it starts without those who aren’t ready.")
    waits = models.PositiveSmallIntegerField(default=0, help_text="How often those present chose to wait.")
    replays = models.PositiveSmallIntegerField(default=0, help_text="How often the server lost its match.")
    cut_short = models.BooleanField(default=False, help_text="The organizer named its last round.")

    pad_changed = models.BooleanField(default=False, db_index=True, help_text="Since its result was last read.")
    corrected = models.BooleanField(default=False, help_text="Its result was changed afterwards.")
    overruled = models.BooleanField(default=False, help_text="Its places are the organizer’s, whatever the scores.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["stage", "number"], name="each_stage_table_once")]

    def __str__(self) -> str:
        return _("Table %(number)d") % {"number": self.number}

    @property
    def is_finished(self) -> bool:
        return self.state == self.State.FINISHED


class StageSeat(ClubOwned):
    """An entrant at a table. Once that has finished, a seat with no place is a no-show's."""

    table = models.ForeignKey(StageTable, models.CASCADE, related_name="seats")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="seats")
    index = models.PositiveSmallIntegerField()
    accepted = models.BooleanField(default=False, help_text="The proposed time suits them.")
    here_until = models.DateTimeField(null=True, blank=True, help_text="They would play now, ahead of the appointment.")

    place = models.PositiveSmallIntegerField(null=True, blank=True)
    left = models.BooleanField(default=False, help_text="They left the match.")
    round_scores = models.JSONField(default=list, blank=True, help_text="Card points, also while the match runs.")
    through = models.BooleanField(default=False, help_text="To a knockout’s next stage.")

    class Meta:
        ordering = ["index"]
        constraints = [models.UniqueConstraint(fields=["table", "entry"], name="one_seat_an_entrant")]

    def __str__(self) -> str:
        return str(self.entry)

    @property
    def card_points(self) -> int:
        return sum(self.round_scores)
