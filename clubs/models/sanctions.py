from typing import Any

from django.conf import settings
from django.db import models
from django.utils import dateformat, timezone

from clubs.models.club import Club, ClubOwnedManager, check_scope


class SanctionManager(ClubOwnedManager["Sanction"]):
    def in_force(self) -> models.QuerySet["Sanction"]:
        """Nothing has to run for a sanction to expire: it just stops being found."""
        return self.filter(models.Q(expires=None) | models.Q(expires__gt=timezone.now()), lifted_at=None)


class Sanction(models.Model):
    """What a moderator imposed on a player in one club. Without a club, it holds on the whole site."""

    class Kind(models.TextChoices):
        WARNING = "warning", "Warning"
        MUTE = "mute", "Mute"
        BAR = "bar", "Bar from ranked play"
        BAN = "ban", "Ban"

    PARTICIPLES = {"warning": "warned", "mute": "muted", "bar": "barred from ranked play", "ban": "banned"}

    club = models.ForeignKey(Club, models.CASCADE, null=True, blank=True, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    reason = models.TextField(max_length=500, help_text="The player reads this.")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    expires = models.DateTimeField(null=True, blank=True, help_text="Empty: for good.")
    lifted_at = models.DateTimeField(null=True, blank=True)

    objects = SanctionManager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.user}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        check_scope(self)
        super().save(*args, **kwargs)

    @property
    def in_force(self) -> bool:
        return self.lifted_at is None and (self.expires is None or self.expires > timezone.now())

    @property
    def headline(self) -> str:
        """What, where and until when, for the player."""
        where = f"in {self.club.name}" if self.club and not self.club.is_default else "on this site"
        if self.kind == self.Kind.WARNING:
            return f"You were warned {where}."
        return f"You are {self.PARTICIPLES[self.kind]} {where} {self.term}."

    @property
    def term(self) -> str:
        if self.expires is None:
            return "for good"
        end = timezone.localtime(self.expires, self.club.zone if self.club else None)
        return f"until {dateformat.format(end, 'j F Y, H:i T')}"

    @property
    def sentence(self) -> str:
        return f"{self.headline} Reason: {self.reason}"
