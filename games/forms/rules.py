"""House rules, as a preset and whatever differs from it."""

from typing import Any

from django import forms
from msgspec.structs import asdict, replace

from games.engine.rules import CLASSIC, PRESETS, RANGES, Rules, name_of
from games.presets import DESCRIBED_PRESETS


def number(rule: str, label: str, help_text: str = "") -> forms.IntegerField:
    least, most = RANGES[rule]
    message = f"“{label}” must be a whole number from {least} to {most}."
    errors = dict.fromkeys(("invalid", "min_value", "max_value"), message)
    return forms.IntegerField(
        label=label, help_text=help_text, required=False, min_value=least, max_value=most, error_messages=errors
    )


def choice(label: str, choices: dict[str, str]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=list(choices.items()), required=False)


def switch(label: str, yes: str, no: str) -> forms.TypedChoiceField:
    """Not a checkbox, which could not be told from a rule that was left out."""
    choices = [("True", yes), ("False", no)]
    return forms.TypedChoiceField(label=label, choices=choices, coerce="True".__eq__, required=False)


class PresetField(forms.ChoiceField):
    def to_python(self, value: Any) -> str:
        typed = "".join(filter(str.isalnum, str(value or ""))).casefold()
        return next((name for name in PRESETS if name.replace(" ", "").casefold() == typed), str(value or ""))


class RulesForm(forms.Form):
    """A rule that is left out is the preset's; with no preset, it is as in `rules`."""

    preset = PresetField(
        choices=[("", "House rules"), *((preset.name, preset.label) for preset in DESCRIBED_PRESETS)], required=False
    )
    target = number("target", "Points to win")
    max_rounds = number("max_rounds", "Round limit")
    nertz_size = number("nertz_size", "Cards in the nertz pile")
    work_piles = number("work_piles", "Work piles")
    flip = number("flip", "Cards per flip")
    move_runs = switch("Moving runs", "Runs move together", "Only the top card moves")
    fill = choice("An empty work pile takes", {"any": "Any card", "nertz": "Only the nertz card"})
    call = choice("Calling Nertz", {"manual": "Press the button", "auto": "Called automatically"})
    penalty = number("penalty", "Penalty for each nertz card left")
    call_bonus = number("call_bonus", "Bonus for calling")
    king_bonus = number("king_bonus", "Bonus for each king")
    handicap = switch("Handicap", "Each call adds a nertz card", "None")
    dead_heat_ms = number(
        "dead_heat_ms",
        "Close races count for both (ms)",
        "Two cards played this close together both count. 0 turns it off.",
    )

    def __init__(self, *args: Any, rules: Rules = CLASSIC, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._base = rules
        self.initial = {**asdict(rules), "preset": name_of(rules), **self.initial}

    @property
    def rules(self) -> Rules:
        data = self.cleaned_data
        chosen = {rule: data[rule] for rule in Rules.__struct_fields__ if data[rule] not in (None, "")}
        return replace(PRESETS.get(data["preset"], self._base), **chosen)
