"""A pad holds only what was typed. Scores, places and the winner are worked out from that."""

from datetime import timedelta

import msgspec
from django.conf import settings
from django.db import models
from django.utils.translation import gettext as _

from clubs.models import ClubOwned
from games.models import Match
from games.models.tables import OfAKind, new_table_id
from pads.counting import Counted
from pads.stewards import STEWARDS, Steward

UNSAVED_KEPT = timedelta(days=30)  # after the last change


class Pad(OfAKind):
    id = models.CharField(primary_key=True, max_length=12, default=new_table_id, editable=False)
    keeper = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    counted = models.JSONField(default=list, blank=True, help_text="Each round’s numbers, as they were entered.")
    stopped = models.BooleanField(default=False, help_text="The keeper ended the match before the rules did.")
    match = models.OneToOneField(Match, models.CASCADE, null=True, blank=True, related_name="+")
    revision = models.PositiveIntegerField(default=0, help_text="Lets a page tell the newer of two answers.")
    created_at = models.DateTimeField(auto_now_add=True)
    changed_at = models.DateTimeField(auto_now=True, db_index=True)

    def __str__(self) -> str:
        return f"Pad {self.id}"

    @property
    def url(self) -> str:
        return self.club.url("pad", self.id)

    @property
    def steward(self) -> Steward | None:
        return STEWARDS.get(self.kind_name)

    @property
    def rounds(self) -> list[Counted]:
        return msgspec.convert(self.counted, list[Counted])

    @rounds.setter
    def rounds(self, rounds: list[Counted]) -> None:
        self.counted = msgspec.to_builtins(rounds)


class PadSeat(ClubOwned):
    """A name on a pad, which may stand for a member of the club."""

    pad = models.ForeignKey(Pad, models.CASCADE, related_name="seats")
    index = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=24, blank=True, help_text="Empty once it has been removed.")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+")
    withdrawn = models.BooleanField(default=False, help_text="The user took themselves off, and can’t be put back.")

    class Meta:
        ordering = ["index"]
        constraints = [
            models.UniqueConstraint(fields=["pad", "index"], name="each_pad_seat_once"),
            models.UniqueConstraint(fields=["pad", "user"], name="one_pad_seat_a_player"),
        ]

    def __str__(self) -> str:
        """Always in English, since a saved match stores it."""
        return self.name or f"Player {self.index + 1}"

    @property
    def shown_name(self) -> str:
        return self.name or self.numbered

    @property
    def numbered(self) -> str:
        return _("Player %(number)d") % {"number": self.index + 1}

    @property
    def member_id(self) -> int | None:
        return None if self.withdrawn else self.user_id
