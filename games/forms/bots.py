"""A bot's level, and whatever should differ from it."""

from typing import Any

from django import forms

from games.bots.levels import LEVELS
from games.bots.profile import DEFAULT_LEVEL, RANGES, Profile

STYLE_LABELS = {
    "balanced": "Balanced",
    "racer": "Racer: runs for the call",
    "hoarder": "Hoarder: piles up points",
    "blocker": "Blocker: gets in your way",
    "simple": "Simple: plays whatever fits",
}


class SecondsField(forms.FloatField):
    """Shown in seconds, and cleaned to milliseconds."""

    def __init__(self, trait: str, label: str) -> None:
        least, most = (ms / 1000 for ms in RANGES[trait])
        bounds = f"from {least:g} to {most:g} seconds"
        super().__init__(
            label=label,
            required=False,
            min_value=least,
            max_value=most,
            help_text=f"{bounds.capitalize()}. Leave it empty for the level’s own.",
            error_messages=dict.fromkeys(("invalid", "min_value", "max_value"), f"{label} must be {bounds}."),
        )

    def clean(self, value: Any) -> int | None:
        seconds = super().clean(value.replace(",", ".") if isinstance(value, str) else value)
        return None if seconds is None else round(seconds * 1000)


class BotForm(forms.Form):
    """Give `profile` to show a bot as it is. Once the form is valid, `.profile` is what was chosen."""

    level = forms.TypedChoiceField(
        choices=[(number, f"{number} · {level.name}") for number, level in LEVELS.items()],
        coerce=int,
        initial=DEFAULT_LEVEL,
        error_messages={"invalid_choice": "The level must be from {} to {}.".format(*RANGES["level"])},
    )
    style = forms.ChoiceField(choices=list(STYLE_LABELS.items()), required=False)
    pace = SecondsField("pace_ms", "Time for a move")
    reaction = SecondsField("reaction_ms", "Reaction time")
    attention = forms.IntegerField(
        required=False,
        min_value=RANGES["attention"][0],
        max_value=RANGES["attention"][1],
        help_text="How often in 100 looks it notices a play, from {} to {}.".format(*RANGES["attention"]),
        error_messages=dict.fromkeys(
            ("invalid", "min_value", "max_value"),
            "Attention must be a whole number from {} to {}.".format(*RANGES["attention"]),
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
