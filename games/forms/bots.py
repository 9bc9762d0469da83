"""A bot's level, and whatever should differ from it."""

from typing import Any

from django import forms
from django.utils.formats import number_format
from django.utils.functional import lazy
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from games.bots.levels import LEVELS
from games.bots.profile import DEFAULT_LEVEL, RANGES, Profile

STYLE_LABELS = {
    "balanced": _("Balanced"),
    "racer": _("Racer: rushes to call Nertz"),
    "hoarder": _("Hoarder: piles up points"),
    "blocker": _("Blocker: gets in your way"),
    "simple": _("Simple: plays whatever fits"),
}


_decimal = lazy(number_format, str)  # with the reader's decimal mark


def _with_range(sentence: StrOrPromise, trait: str) -> StrOrPromise:
    least, most = RANGES[trait]
    return format_lazy(sentence, least=least, most=most)


class SecondsField(forms.FloatField):
    """Shown in seconds, and cleaned to milliseconds."""

    def __init__(self, trait: str, label: StrOrPromise) -> None:
        least, most = (ms / 1000 for ms in RANGES[trait])
        bounds = {"least": _decimal(f"{least:g}"), "most": _decimal(f"{most:g}")}
        message = format_lazy(_("{label} must be from {least} to {most} seconds."), label=label, **bounds)
        super().__init__(
            label=label,
            required=False,
            min_value=least,
            max_value=most,
            help_text=format_lazy(_("From {least} to {most} seconds. Leave it empty to match the level."), **bounds),
            error_messages=dict.fromkeys(("invalid", "min_value", "max_value"), message),
        )

    def clean(self, value: Any) -> int | None:
        seconds = super().clean(value.replace(",", ".") if isinstance(value, str) else value)
        return None if seconds is None else round(seconds * 1000)


class BotForm(forms.Form):
    """Give `profile` to show a bot as it is. Once the form is valid, `.profile` is what was chosen."""

    level = forms.TypedChoiceField(
        label=_("Level"),
        choices=[(number, format_lazy("{} · {}", number, _(level.name))) for number, level in LEVELS.items()],
        coerce=int,
        initial=DEFAULT_LEVEL,
        error_messages={"invalid_choice": _with_range(_("The level must be from {least} to {most}."), "level")},
    )
    style = forms.ChoiceField(label=_("Style"), choices=list(STYLE_LABELS.items()), required=False)
    pace = SecondsField("pace_ms", _("Time per move"))
    reaction = SecondsField("reaction_ms", _("Reaction time"))
    attention = forms.IntegerField(
        label=_("Attention"),
        required=False,
        min_value=RANGES["attention"][0],
        max_value=RANGES["attention"][1],
        help_text=_with_range(_("How many times out of 100 it notices a play, from {least} to {most}."), "attention"),
        error_messages=dict.fromkeys(
            ("invalid", "min_value", "max_value"),
            _with_range(_("Attention must be a whole number from {least} to {most}."), "attention"),
        ),
    )

    def __init__(self, *args: Any, profile: Profile | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if profile:
            self.initial = {
                "level": profile.level,
                "style": profile.style,
                "pace": profile.pace_ms and profile.pace_ms / 1000,
                "reaction": profile.reaction_ms and profile.reaction_ms / 1000,
                "attention": profile.attention,
            }

    @property
    def custom_fields(self) -> list[forms.BoundField]:
        """All but the level, for a page to fold away."""
        return [field for field in self if field.name != "level"]

    @property
    def profile(self) -> Profile:
        data = self.cleaned_data
        return Profile(data["level"], data["pace"], data["reaction"], data["attention"], data["style"] or "balanced")
