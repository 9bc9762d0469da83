from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.timesince import timeuntil

from clubs.models.club import SiteOrClubOwned

MINUTE = timedelta(minutes=1)


class Sanction(SiteOrClubOwned):
    """What a moderator imposed on a player. Nothing has to run for it to expire: it just stops being in force."""

    class Kind(models.TextChoices):
        WARNING = "warning", "Warning"
        MUTE = "mute", "Mute"
        BAR = "bar", "Bar from ranked play"
        BAN = "ban", "Ban"
        RENAME = "rename", "Name reset"
        REMOVAL = "removal", "Removal from a table"

    LASTING = (Kind.MUTE, Kind.BAR, Kind.BAN)
    HEADLINES = {
        "warning": "You have a warning {where}.",
        "mute": "You are muted {where} {term}.",
        "bar": "You are barred from ranked play {where} {term}.",
        "ban": "You are banned {where} {term}.",
        "rename": "A moderator {where} reset your name.",
        "removal": "A moderator {where} removed you from a table.",
    }

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    reason = models.TextField(max_length=500, help_text="The player reads this.")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    expires = models.DateTimeField(null=True, blank=True, help_text="Empty: for good.")
    lifted_at = models.DateTimeField(null=True, blank=True)
    seen = models.BooleanField(default=False, help_text="The player has put away the latest news of it.")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.user}"

    @staticmethod
    def still_in_force() -> models.Q:
        return models.Q(lifted_at=None) & (models.Q(expires=None) | models.Q(expires__gt=timezone.now()))

    @property
    def in_force(self) -> bool:
        return self.lifted_at is None and (self.expires is None or self.expires > timezone.now())

    @property
    def lasts(self) -> bool:
        """Whether it has a term, unlike a warning."""
        return self.kind in self.LASTING

    @property
    def where(self) -> str:
        if self.club is None:
            return "on this site"
        return "in the main club" if self.club.is_default else f"in {self.club.name}"

    @property
    def time_left(self) -> str:
        """To the nearest minute, and at least one."""
        assert self.expires
        now = timezone.now()
        minutes = max(round((self.expires - now) / MINUTE), 1)
        return timeuntil(now + minutes * MINUTE, now).replace("\xa0", " ")

    @property
    def term(self) -> str:
        """For plain text, which cannot know its reader's time zone. Pages give the end, with `local_term`."""
        return f"for {self.time_left} from now" if self.expires else "for good"

    @property
    def headline(self) -> str:
        """What, where and for how long, for the player."""
        return self.HEADLINES[self.kind].format(where=self.where, term=self.term)

    @property
    def sentence(self) -> str:
        return f"{self.headline} Reason: {self.reason}"
