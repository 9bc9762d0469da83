"""What a player is told while they are away. The inbox is site-wide, like the account."""

import re
from dataclasses import dataclass

from django.conf import settings
from django.db import models
from django.utils.translation import gettext
from django_stubs_ext import StrOrPromise

from accounts.text import isolated

PLACEHOLDER = re.compile(r"{(\w+)}")

Param = str | int | dict[str, str]  # the last from `site_words`


def site_words(english: str) -> Param:
    """A parameter that nobody typed, and that is translated for each reader. It must be marked somewhere."""
    return {"words": english}


@dataclass(frozen=True)
class Wording:
    """The sentence for one kind of notice. A notice stores only the code, so the sentence can change."""

    code: str
    # It has a {placeholder} for the actor and for each parameter. It is marked with gettext_noop, or for a plural
    # it is ngettext_lazy(one, many, "the parameter that counts").
    text: StrOrPromise
    starts: bool = False  # its notices' `deadline` is when something starts, and not when it ends

    def __post_init__(self) -> None:
        WORDINGS[self.code] = self

    def translated(self, params: dict[str, Param]) -> str:
        return gettext(self.text) if isinstance(self.text, str) else self.text % params


WORDINGS: dict[str, Wording] = {}


class Notice(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # Not part of the text, so that a new name or a deleted account shows.
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+")
    code = models.CharField(max_length=40, blank=True, help_text="Of its wording.")
    params = models.JSONField(default=dict, blank=True)
    text = models.CharField(max_length=300, blank=True, help_text="Of a notice with no code. It may have {actor}.")
    path = models.CharField(max_length=200)
    deadline = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)
    read = models.BooleanField(default=False)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["user", "read"])]

    def __str__(self) -> str:
        text = WORDINGS[self.code].translated(self.params) if self.code else self.text
        params = {name: gettext(one["words"]) if isinstance(one, dict) else one for name, one in self.params.items()}
        values = params | ({"actor": self.actor} if self.actor else {})
        sentence = PLACEHOLDER.sub(lambda found: isolated(str(values.get(found[1], found[0]))), text)
        if club := self.params.get("in_club"):
            return gettext("%(notice)s in %(club)s") % {"notice": sentence, "club": isolated(club)}
        return sentence

    @property
    def is_about_a_start(self) -> bool:
        return bool(self.code) and WORDINGS[self.code].starts


class Subscription(models.Model):
    """A player who has asked for their notices by e-mail too."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    time_zone = models.CharField(max_length=64)
    origin = models.CharField(max_length=300, help_text="Where they reached the site, for when NERTZ_URL is not set.")

    def __str__(self) -> str:
        return f"Mail for {self.user}"
