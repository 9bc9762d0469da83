from typing import Any

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from clubs.models import ClubOwned, Sanction, SiteOrClubOwned
from clubs.permissions import reaches_player
from games.models import Table
from games.models.chat import Message


def person(**options: Any) -> models.ForeignKey:
    return models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+", **options
    )


class Case(ClubOwned):
    """The reports on one player in one club, or on the club itself, until somebody closes it."""

    class Outcome(models.TextChoices):
        ACTED = "acted", _("Action taken")
        DISMISSED = "dismissed", _("No action needed")

    subject = person(help_text="Empty when the club itself was reported.")
    escalated = models.BooleanField(default=False, help_text="For the site’s administrators alone.")
    created = models.DateTimeField(auto_now_add=True)
    claimed_by = person()
    closed_at = models.DateTimeField(null=True, blank=True)
    outcome = models.CharField(max_length=10, choices=Outcome, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["club", "subject", "escalated"],
                condition=models.Q(closed_at=None),
                name="one_open_case_a_player",
            ),
            models.UniqueConstraint(
                fields=["club"], condition=models.Q(closed_at=None, subject=None), name="one_open_case_a_club"
            ),
        ]

    def __str__(self) -> str:
        return f"Case {self.pk}"

    def get_absolute_url(self) -> str:
        return self.club.url("mod_case", self.pk)

    @property
    def topics(self) -> list[str]:
        return list(dict.fromkeys(map(str, self.reports.all())))


class Report(ClubOwned):
    class Topic(models.TextChoices):
        CHAT = "chat", _("Rude or hateful chat")
        SAFETY = "safety", _("Makes me feel unsafe")
        NAME = "name", _("Offensive name")
        CHEATING = "cheating", _("Cheating")
        SPOILING = "spoiling", _("Spoiling the game")
        SPAM = "spam", _("Spam")
        OTHER = "other", _("Something else")
        TIMING = "timing", "Inhuman reaction times"
        CONFLICT = "conflict", "Shut out their own ranked opponent"

    case = models.ForeignKey(Case, models.CASCADE, related_name="reports")
    reporter = person(help_text="Empty for the site’s own checks.")
    topic = models.CharField(max_length=10, choices=Topic)
    note = models.TextField(max_length=500, blank=True)
    table = models.ForeignKey(Table, models.SET_NULL, null=True, blank=True, related_name="+")
    message = models.ForeignKey(Message, models.SET_NULL, null=True, blank=True, related_name="+")
    sanction = models.ForeignKey(Sanction, models.SET_NULL, null=True, blank=True, related_name="+")
    evidence = models.JSONField(default=dict, blank=True, help_text="Copied when the report was made.")
    created = models.DateTimeField(auto_now_add=True)
    seen = models.BooleanField(default=False, help_text="The reporter has seen that it was dealt with.")

    def __str__(self) -> str:
        return self.get_topic_display()


class Appeal(SiteOrClubOwned):
    class Ground(models.TextChoices):
        """The fixed reasons, which are all that family mode shows."""

        INNOCENT = "innocent", _("I didn’t do it")
        SOMEBODY_ELSE = "not_me", _("Somebody else was using my account")
        ACCIDENT = "accident", _("It was an accident")
        SORRY = "sorry", _("I’m sorry, and it won’t happen again")
        HARSH = "harsh", _("It is too harsh")
        OTHER = "other", _("Please look at it again")

    sanction = models.OneToOneField(Sanction, models.CASCADE, related_name="appeal")
    ground = models.CharField(max_length=10, choices=Ground, default=Ground.OTHER.value)
    text = models.TextField(max_length=1000, blank=True)
    created = models.DateTimeField(auto_now_add=True)
    decided_at = models.DateTimeField(null=True, blank=True)
    decided_by = person()
    answer = models.TextField(max_length=500, blank=True)

    def __str__(self) -> str:
        return f"Appeal against {self.sanction}"

    @property
    def is_for_administrators(self) -> bool:
        """The club's staff neither read nor decide it."""
        sanction = self.sanction
        return sanction.club_id is None or sanction.on_staff or bool(sanction.by and sanction.by.is_superuser)

    @property
    def answer_told(self) -> str:
        """The answer, if it reaches the player."""
        author_id = self.decided_by_id or self.sanction.by_id
        return self.answer if self.answer and reaches_player(self.sanction, author_id) else ""
