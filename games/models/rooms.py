"""A room outlasts its matches. Each of them has a table of its own, and the room's link leads to the newest."""

from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

from clubs.models import ClubOwned
from games.models.tables import Table, new_table_id

NAME_LENGTH = 40
EVENING_BREAK = timedelta(hours=6)  # an evening is over once its room has had no table for this long


class Room(ClubOwned):
    key = models.CharField(max_length=12, unique=True, default=new_table_id, editable=False)  # in its link
    link_replaced_at = models.DateTimeField(null=True, blank=True)
    code = models.CharField(max_length=6, unique=True, null=True, blank=True, editable=False)  # for one evening
    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    named_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    evening_began_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(default=timezone.now, db_index=True, help_text="When a table of it last changed.")

    def __str__(self) -> str:
        return self.name or f"Room {self.pk}"

    @property
    def url(self) -> str:
        return self.club.url("room_door", self.key)

    @property
    def spaced_code(self) -> str:
        return f"{self.code[:3]} {self.code[3:]}" if self.code else ""

    @property
    def table(self) -> Table:
        """The newest, which may have finished. Each use is a query."""
        return self.tables.select_related("club").latest("number")

    @property
    def evening_is_over(self) -> bool:
        return timezone.now() - self.used_at > EVENING_BREAK


class RoomMember(ClubOwned):
    """Somebody who came by the room's link or sat at one of its tables. Only they are led to what follows."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    invited = models.BooleanField(default=False, help_text="They came by its link or code, and so outlast the evening.")
    in_line_since = models.DateTimeField(null=True, blank=True, help_text="While they wait for the next free seat.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["room", "user"], name="each_room_member_once")]

    def __str__(self) -> str:
        return str(self.user)
