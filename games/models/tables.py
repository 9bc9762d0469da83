"""A table's club, access and status. What happens at it is in its log; the seats here are a copy."""

import secrets

import msgspec
from django.conf import settings
from django.db import models

from clubs.models import ClubOwned
from games import kinds, words
from games.bots.profile import Profile
from games.engine.rules import Rules


def new_table_id() -> str:
    """The link is the invitation, so it cannot be guessed; and it survives being read aloud."""
    return "".join(secrets.choice("abcdefghjkmnpqrstuvwxyz23456789") for _ in range(12))


class Ruled(ClubOwned):
    rule_changes = models.JSONField(default=dict, blank=True, help_text="The house rules that differ from Classic.")

    class Meta:
        abstract = True

    @property
    def rules(self) -> Rules:
        return msgspec.convert(self.rule_changes, Rules)


class OfAKind(Ruled):
    kind_name = models.CharField("kind", max_length=12, choices=kinds.choices)
    fixed_rounds = models.BooleanField(default=False, help_text="It is a number of rounds, and has no target.")

    class Meta:
        abstract = True

    @property
    def kind(self) -> kinds.Kind:
        return kinds.KINDS[self.kind_name]

    @property
    def rules_name(self) -> str:
        return words.rules_name(self.rules, self.fixed_rounds)

    @property
    def rules_text(self) -> list[str]:
        return words.rules_text(self.rules, self.fixed_rounds)


class Table(OfAKind):
    class Status(models.TextChoices):
        WAITING = "waiting"
        PLAYING = "playing"
        FINISHED = "finished"

    id = models.CharField(primary_key=True, max_length=12, default=new_table_id, editable=False)
    public = models.BooleanField(default=False, help_text="Listed in the lobby, and not only reached by its link.")
    room = models.ForeignKey("Room", models.SET_NULL, null=True, blank=True, related_name="tables", db_index=False)
    number = models.PositiveIntegerField(default=1, help_text="Among its room’s tables.")
    created_at = models.DateTimeField(auto_now_add=True)

    # Copied from the log
    seq = models.PositiveIntegerField(default=0)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    ending = models.CharField(max_length=12, blank=True)
    size = models.PositiveSmallIntegerField()
    even_out = models.BooleanField(default=False, help_text="The seats’ nertz piles follow the scores.")
    rounds_played = models.PositiveSmallIntegerField(default=0)
    host = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    barred = models.JSONField(default=list, blank=True, help_text="The ids of the players who were removed.")

    class Meta:
        indexes = [models.Index(fields=["status", "club"])]
        constraints = [models.UniqueConstraint(fields=["room", "number"], name="one_next_table")]

    def __str__(self) -> str:
        return f"Table {self.id}"

    @property
    def url(self) -> str:
        return self.club.url("table", self.id)

    @property
    def is_public(self) -> bool:
        """Whether the lobby shows it."""
        return self.public if self.kind.listed is kinds.Listed.BY_CHOICE else self.kind.listed is not kinds.Listed.NEVER

    @property
    def admits_strangers(self) -> bool:
        """A private club's lobby is itself by invitation."""
        return self.is_public and self.club.listed

    @property
    def free_seats(self) -> int:
        return self.size - len({seat.index for seat in self.seats.all()})

    @property
    def is_running(self) -> bool:
        return self.status != self.Status.FINISHED


class TableSeat(ClubOwned):
    """A person or a bot at a table. A pair has two of these, with the same index."""

    table = models.ForeignKey(Table, models.CASCADE, related_name="seats")
    index = models.PositiveSmallIntegerField()
    by = models.PositiveSmallIntegerField(default=0, help_text="1 for the second of a pair.")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+")
    bot_name = models.CharField(max_length=40, blank=True)
    bot = models.JSONField(null=True, blank=True, help_text="The profile, at a bot’s own seat.")
    left = models.BooleanField(default=False)
    successor = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="From the next deal.",
    )
    nertz_size = models.PositiveSmallIntegerField(null=True, blank=True, help_text="Its own, in place of the rules’.")

    class Meta:
        ordering = ["index", "by"]
        constraints = [models.UniqueConstraint(fields=["table", "index", "by"], name="one_player_a_place")]

    def __str__(self) -> str:
        return str(self.user or self.bot_name)

    @property
    def level(self) -> int | None:
        return None if self.bot is None else Profile(**self.bot).level
