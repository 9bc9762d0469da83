from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.timesince import timeuntil
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from accounts.text import isolated, name_key
from clubs.models.club import SiteOrClubOwned

MINUTE = timedelta(minutes=1)


class Sanction(SiteOrClubOwned):
    """What a moderator imposed on a player. Nothing has to run for it to expire: it just stops being in force."""

    class Kind(models.TextChoices):
        WARNING = "warning", _("Warning")
        MUTE = "mute", pgettext_lazy("sanction", "Mute")
        BAR = "bar", _("Bar from ranked play")
        BAN = "ban", pgettext_lazy("sanction", "Ban")
        REFUSAL = "refusal", _("Name refusal")
        RENAME = "rename", _("Name reset")
        REMOVAL = "removal", _("Removal from a table")

    class Ground(models.TextChoices):
        """The fixed reasons, which are all that family mode shows."""

        CHAT = "chat", _("Rude or hateful chat")
        SAFETY = "safety", _("Making others feel unsafe")
        NAME = "name", _("An unsuitable name")
        CHEATING = "cheating", _("Cheating")
        SPOILING = "spoiling", _("Spoiling the game")
        SPAM = "spam", _("Spam")
        OTHER = "other", _("Breaking the rules")

    LASTING = (Kind.MUTE, Kind.BAR, Kind.BAN)
    HEADLINES = {
        "warning": _("You have a warning {where}."),
        "mute": _("You are muted {where} {term}."),
        "bar": _("You are barred from ranked play {where} {term}."),
        "ban": _("You are banned {where} {term}."),
        "refusal": _("Your name is not allowed {where}. Change it in your settings to play there."),
        "rename": _("A moderator {where} reset your name."),
        "removal": _("A moderator {where} removed you from a table."),
    }

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    ground = models.CharField(max_length=10, choices=Ground, default=Ground.OTHER.value)
    reason = models.TextField(max_length=500, blank=True, help_text="Typed for the player, who may not be shown it.")
    name = models.CharField(max_length=40, blank=True, help_text="The name that was refused or reset.")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    on_staff = models.BooleanField(default=False, help_text="The player is or was on the club’s staff.")
    address = models.CharField(max_length=64, blank=True, db_index=True, help_text="For a ban’s first day, as a hash.")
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
        expired = self.expires is not None and self.expires <= timezone.now()
        return not (self.lifted_at or expired or self.is_outgrown)

    @property
    def is_outgrown(self) -> bool:
        """Whether it refuses a name that the player no longer has. It holds again if they go back to that name."""
        return self.kind == self.Kind.REFUSAL and name_key(self.name) != self.user.name_key

    @property
    def lasts(self) -> bool:
        """Whether it has a term, unlike a warning."""
        return self.kind in self.LASTING

    @property
    def where(self) -> str:
        if self.club is None:
            return gettext("on this site")
        if self.club.is_default:
            return gettext("in the main club")
        return gettext("in %(club)s") % {"club": self.club.name}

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
        if self.expires is None:
            return gettext("for good")
        return gettext("for %(time)s from now") % {"time": self.time_left}

    @property
    def headline(self) -> str:
        """What, where and for how long, for the player."""
        return self.HEADLINES[self.kind].format(where=self.where, term=self.term)

    def reason_with(self, typed: str) -> str:
        """The fixed reason and the typed one as one text. _("Breaking the rules") adds nothing to a typed reason."""
        if typed and self.ground == self.Ground.OTHER:
            return typed
        return f"{self.get_ground_display()}. {isolated(typed)}".strip()


class BanLink(models.Model):
    """An account that was made after a ban, in the banned player's browser or at their address.

    No page shows it to a club's staff, who would learn from it which accounts belong together.
    """

    class Through(models.TextChoices):
        BROWSER = "browser"
        ADDRESS = "address"

    ban = models.ForeignKey(Sanction, models.CASCADE, related_name="links")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    through = models.CharField(max_length=10, choices=Through)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ban", "user", "through"], name="one_link_of_a_kind")]

    def __str__(self) -> str:
        return f"{self.user}, through the {self.through}"
