"""The host's choice of each seat's nertz pile, in plain words."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from games.engine.rules import RANGES
from games.live import protocol as p

BIG_DIFFERENCE = 4  # cards


def in_words(size: int, usual: int) -> str:
    if size < usual - BIG_DIFFERENCE:
        text = ngettext("Big head start: %(count)d card", "Big head start: %(count)d cards", size)
    elif size < usual:
        text = ngettext("Head start: %(count)d card", "Head start: %(count)d cards", size)
    elif size == usual:
        text = ngettext("No head start: %(count)d card", "No head start: %(count)d cards", size)
    elif size <= usual + BIG_DIFFERENCE:
        text = ngettext("Harder: %(count)d card", "Harder: %(count)d cards", size)
    else:
        text = ngettext("Much harder: %(count)d card", "Much harder: %(count)d cards", size)
    return text % {"count": size}


class HeadStartsForm(forms.Form):
    """A field for each seat, beside the name that the host saw there. A latecomer's is missing from an earlier form."""

    even_out = forms.BooleanField(
        label=gettext_lazy("Even it out"),
        required=False,
        help_text=gettext_lazy(
            "After each round, whoever is behind gets a smaller nertz pile, and whoever is ahead a bigger one."
        ),
    )

    def __init__(self, *args: Any, view: p.TableView, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["even_out"] = view.even_out
        usual, (least, most) = view.rules.nertz_size, RANGES["nertz_size"]
        self.occupants = self.data.getlist("occupant") if self.is_bound else [seat.name for seat in view.seats]  # type: ignore[attr-defined]
        message = _("A nertz pile has from %(least)d to %(most)d cards.") % {"least": least, "most": most}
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
