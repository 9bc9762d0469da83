"""What each preset is for, and about how long a match takes. scripts/match_lengths.py measures the minutes."""

from typing import NamedTuple

from django.utils.translation import gettext, gettext_lazy
from django_stubs_ext import StrOrPromise

from games.engine.rules import PRESETS
from games.words import rules_text


class Preset(NamedTuple):
    name: str  # its key, in English
    purpose: StrOrPromise
    minutes: int

    @property
    def title(self) -> str:
        return gettext(self.name)

    @property
    def label(self) -> str:
        return gettext("%(name)s (%(minutes)s min)") % {"name": self.title, "minutes": self.minutes}

    @property
    def phrases(self) -> list[str]:
        return rules_text(PRESETS[self.name])


DESCRIBED_PRESETS = (
    Preset("Classic", gettext_lazy("The standard game"), 25),
    Preset("Sprint", gettext_lazy("A match in a coffee break"), 10),
    Preset("Strict 150", gettext_lazy("Tighter play, for longer"), 30),
    Preset("Twelve", gettext_lazy("One less card to get rid of"), 30),
    Preset("Relaxed", gettext_lazy("For children and beginners"), 25),
    Preset("Racing Demon", gettext_lazy("The British way of scoring"), 15),
    Preset("Long Distance", gettext_lazy("For slow connections"), 25),
)
