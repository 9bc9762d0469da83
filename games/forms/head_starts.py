"""The host's choice of each seat's nertz pile, in plain words."""

from typing import Any

from django import forms

from games.engine.rules import RANGES
from games.live import protocol as p

BIG_DIFFERENCE = 4  # cards


def in_words(size: int, usual: int) -> str:
    if size == usual:
        return f"No head start: {size} cards"
    if size < usual:
        return f"Big head start: {size} cards" if usual - size > BIG_DIFFERENCE else f"Head start: {size} cards"
    return f"Much harder: {size} cards" if size - usual > BIG_DIFFERENCE else f"Harder: {size} cards"


class HeadStartsForm(forms.Form):
    """A field for each seat, beside the name that the host saw there. A latecomer's is missing from an earlier form."""

    even_out = forms.BooleanField(
        label="Even it out",
        required=False,
        help_text="After each round, whoever is behind gets a smaller nertz pile, and whoever is ahead a bigger one.",
    )

    def __init__(self, *args: Any, view: p.TableView, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["even_out"] = view.even_out
        usual, (least, most) = view.rules.nertz_size, RANGES["nertz_size"]
        self.occupants = self.data.getlist("occupant") if self.is_bound else [seat.name for seat in view.seats]  # type: ignore[attr-defined]
        message = f"A nertz pile has from {least} to {most} cards."
        for index, seat in enumerate(view.seats[: len(self.occupants)]):
            self.fields[f"seat_{index}"] = forms.TypedChoiceField(
                label=seat.name,
                choices=[(size, in_words(size, usual)) for size in range(least, most + 1)],
                coerce=int,
                initial=seat.nertz_size or usual,
                error_messages={"invalid_choice": message, "required": message},
            )

    @property
    def seat_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name != "even_out"]

    @property
    def command(self) -> p.SetHeadStarts:
        sizes = tuple(self.cleaned_data[field.name] for field in self.seat_fields)
        return p.SetHeadStarts(nertz_sizes=sizes, even_out=self.cleaned_data["even_out"])
