from django.conf import settings
from django.db import models
from django.utils import timezone

from clubs.models import ClubOwned
from games.models import Room
from games.models.challenges import Challenge
from games.models.tables import new_table_id


class Invitation(ClubOwned):
    """One player asks another to a room or to a challenge. It has no text of its own."""

    class Answer(models.TextChoices):
        JOINED = "joined"
        DECLINED = "declined"
        MISSED = "missed"  # its player came after it was over

    id = models.CharField(primary_key=True, max_length=12, default=new_table_id, editable=False)
    sender = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    receiver = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    room = models.ForeignKey(Room, models.SET_NULL, null=True, blank=True, related_name="+")
    challenge = models.ForeignKey(Challenge, models.CASCADE, null=True, blank=True, related_name="+")
    sent_at = models.DateTimeField(default=timezone.now, db_index=True)
    answer = models.CharField(max_length=10, choices=Answer, blank=True)
    answered_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.sender} invites {self.receiver}"

    @property
    def url(self) -> str:
        return self.club.url("invitation", self.id)
