from django import forms

from games.bots.profile import RANGES
from games.engine.rules import MAX_SEATS, MIN_SEATS
from games.forms.rules import RulesForm


class PlayForm(RulesForm):
    """The one-click buttons send at most a `length`; a link or a program may send the rest."""

    length = forms.ChoiceField(required=False, choices={"quick": "Quick", "full": "Full"})
    seats = forms.IntegerField(required=False, min_value=MIN_SEATS, max_value=MAX_SEATS)
    bots = forms.IntegerField(required=False, min_value=0, max_value=MAX_SEATS - 1)
    level = forms.IntegerField(required=False, min_value=RANGES["level"][0], max_value=RANGES["level"][1])
    pace_ms = forms.IntegerField(required=False, min_value=RANGES["pace_ms"][0], max_value=RANGES["pace_ms"][1])

    @property
    def says_when_to_end(self) -> bool:
        return any(self.cleaned_data[name] for name in ("preset", "target", "max_rounds"))
