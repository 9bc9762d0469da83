"""The choices of somebody who opens or hosts a table."""

from typing import Any

from django import forms

from games.engine.rules import MAX_SEATS, MIN_SEATS
from games.forms.bots import BotForm
from games.forms.rules import RulesForm


def count(label: str, least: int, most: int, initial: int) -> forms.TypedChoiceField:
    message = f"“{label}” must be from {least} to {most}."
    return forms.TypedChoiceField(
        label=label,
        choices=[(number, str(number)) for number in range(least, most + 1)],
        coerce=int,
        initial=initial,
        error_messages={"invalid_choice": message, "required": message},
    )


class SeatsAndRulesForm(RulesForm):
    seats = count("Seats", MIN_SEATS, MAX_SEATS, initial=4)


class NewTableForm(SeatsAndRulesForm):
    public = forms.TypedChoiceField(
        label="Who can join",
        choices=[("True", "Anybody: list it in the lobby"), ("False", "By invitation: only with the link or code")],
        coerce="True".__eq__,
        initial="True",
        widget=forms.RadioSelect,
    )
    bots = count("Bots", 0, MAX_SEATS - 1, initial=0)
    level = BotForm.base_fields["level"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["level"].label = "Bots’ level"

    def clean(self) -> None:
        seats, bots = self.cleaned_data.get("seats"), self.cleaned_data.get("bots")
        if seats and bots and bots >= seats:
            self.add_error("bots", f"One of the {seats} seats is yours, so there is room for {seats - 1} at most.")
