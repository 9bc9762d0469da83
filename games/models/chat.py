from typing import Any

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from clubs.models import ClubOwned
from games.models.tables import Table

MAX_LENGTH = 200


class Phrase(models.TextChoices):
    """What anybody may say, in family mode too. None of them can be a taunt."""

    HELLO = "hello", _("Hello!")
    LUCK = "luck", _("Good luck!")
    NICE = "nice", _("Nice one!")
    CLOSE = "close", _("So close!")
    OOPS = "oops", _("Oops!")
    WAIT = "wait", _("One moment")
    THANKS = "thanks", _("Thanks!")
    GOOD_GAME = "good_game", _("Good game!")
    THUMBS_UP = "thumbs_up", "👍"
    APPLAUSE = "applause", "👏"
    SMILE = "smile", "😄"
    SURPRISE = "surprise", "😮"
    PHEW = "phew", "😅"
    FIRE = "fire", "🔥"

    @property
    def is_words(self) -> bool:
        """And not an emoji."""
        return any(character.isalpha() for character in str(self.label))


class Message(ClubOwned):
    """A line of table chat: either a quick phrase, or free text."""

    table = models.ForeignKey(Table, models.CASCADE, related_name="messages")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    text = models.CharField(max_length=MAX_LENGTH, blank=True)
    phrase = models.CharField(max_length=12, choices=Phrase, blank=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)
    removed = models.BooleanField(default=False)
    public = models.BooleanField(default=False, editable=False, help_text="Said at a table that admitted strangers.")
    readers = models.JSONField(
        null=True, editable=False, help_text="If its table was listed later: the ids of those who were there before."
    )

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.author}: {self.words}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self._state.adding:
            self.public = self.table.admits_strangers
        super().save(*args, **kwargs)

    @property
    def words(self) -> str:
        return self.get_phrase_display() if self.phrase else self.text
