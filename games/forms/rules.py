"""House rules, as a preset and whatever differs from it."""

from typing import Any

from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise
from msgspec.structs import asdict, replace

from games.engine.rules import CLASSIC, PRESETS, RANGES, Rules, name_of
from games.presets import DESCRIBED_PRESETS


def number(rule: str, label: StrOrPromise, help_text: StrOrPromise = "") -> forms.IntegerField:
    least, most = RANGES[rule]
    message = format_lazy(
        _("“{label}” must be a whole number from {least} to {most}."), label=label, least=least, most=most
    )
    errors = dict.fromkeys(("invalid", "min_value", "max_value"), message)
    return forms.IntegerField(
        label=label, help_text=help_text, required=False, min_value=least, max_value=most, error_messages=errors
    )


def choice(label: StrOrPromise, choices: dict[str, StrOrPromise]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=list(choices.items()), required=False)


def switch(label: StrOrPromise, yes: StrOrPromise, no: StrOrPromise) -> forms.TypedChoiceField:
    """Not a checkbox, which could not be told from a rule that was left out."""
    choices = [("True", yes), ("False", no)]
    return forms.TypedChoiceField(label=label, choices=choices, coerce="True".__eq__, required=False)


def preset_choices() -> list[tuple[Any, Any]]:
    """Each preset's purpose is a heading in the list, since a phone's closed box has no space for it."""
    presets = [(str(preset.purpose), [(preset.name, preset.label)]) for preset in DESCRIBED_PRESETS]
    return [*presets, (_("Make your own"), [("", _("House rules"))])]


class PresetField(forms.ChoiceField):
    def to_python(self, value: Any) -> str:
        typed = "".join(filter(str.isalnum, str(value or ""))).casefold()
        return next((name for name in PRESETS if name.replace(" ", "").casefold() == typed), str(value or ""))


class RulesForm(forms.Form):
    """A rule that is left out is the preset's; with no preset, it is as in `rules`."""

    preset = PresetField(label=_("Rules"), choices=preset_choices, required=False)
    target = number("target", _("Points to win"))
    max_rounds = number("max_rounds", _("Round limit"))
    nertz_size = number("nertz_size", _("Cards in the nertz pile"))
    work_piles = number("work_piles", _("Work piles"))
    flip = number("flip", _("Cards per flip"))
    move_runs = switch(_("Moving runs"), _("Runs move together"), _("Only the top card moves"))
    fill = choice(_("An empty work pile takes"), {"any": _("Any card"), "nertz": _("Only the nertz card")})
    call = choice(_("Calling Nertz"), {"manual": _("Press the button"), "auto": _("Nertz is called automatically")})
    penalty = number("penalty", _("Penalty for each nertz card left"))
    call_bonus = number("call_bonus", _("Bonus for calling Nertz"))
    king_bonus = number("king_bonus", _("Bonus for each king"))
    handicap = switch(_("Handicap"), _("Each call adds a nertz card"), _("No handicap"))
    dead_heat_ms = number(
        "dead_heat_ms",
        _("Close races count for both"),
        _("Two cards played within this many milliseconds both count. 0 turns it off."),
    )

    def __init__(self, *args: Any, rules: Rules = CLASSIC, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._base = rules
        self.initial = {**asdict(rules), "preset": name_of(rules), **self.initial}
        if self.initial["preset"] not in PRESETS:
            self.initial["preset"] = ""

    @property
    def rules(self) -> Rules:
        data = self.cleaned_data
        chosen = {rule: data[rule] for rule in Rules.__struct_fields__ if data[rule] not in (None, "")}
        return replace(PRESETS.get(data["preset"], self._base), **chosen)
