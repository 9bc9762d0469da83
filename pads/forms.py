"""These only read what was sent. Whether it is possible is for the services to say."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import regex
from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.search import player_named
from accounts.text import clean_line, split_list
from games.engine.rules import MAX_SEATS, PRESETS, Rules
from games.forms.rules import RulesForm
from pads.counting import Count, Counted
from pads.models import PadSeat

SCORING_RULES = ("target", "max_rounds", "nertz_size", "penalty", "call_bonus", "king_bonus", "handicap")
SAT_OUT, NOBODY = "-", "nobody"


class PadForm(RulesForm):
    """The names, and only the rules that change a score."""

    def __init__(self, data: QueryDict | None, names: Sequence[str], rules: Rules) -> None:
        super().__init__(data, rules=rules)
        self.typed = data.getlist("name") if data is not None else list(names)
        for rule in set(Rules.__struct_fields__) - set(SCORING_RULES):
            del self.fields[rule]
        self.fields["preset"].choices = [  # type: ignore[attr-defined]
            ("", _("House rules")),
            *((name, _(name)) for name, preset in PRESETS.items() if not preset.dead_heat_ms),
        ]

    def clean(self) -> dict[str, Any]:
        return dict.fromkeys(Rules.__struct_fields__) | self.cleaned_data

    @property
    def names(self) -> list[str]:
        """A box may hold a pasted list."""
        return [name for box in self.typed[: MAX_SEATS + 1] for name in split_list(box)]

    @property
    def boxes(self) -> list[str]:
        return (self.typed + [""] * MAX_SEATS)[:MAX_SEATS]


class MembersForm(forms.Form):
    """Who each name stands for."""

    def __init__(self, data: QueryDict | None, seats: Sequence[PadSeat], among: QuerySet[User]) -> None:
        super().__init__(data)
        self._among = among
        self._seats = {f"member_{seat.index}": seat for seat in seats if not seat.withdrawn}
        attributes = {"list": "members", "autocomplete": "off", "placeholder": _("Just a name")}
        for box, seat in self._seats.items():
            widget, initial = forms.TextInput(attributes), seat.user and seat.user.username
            self.fields[box] = forms.CharField(label=seat.shown_name, required=False, initial=initial, widget=widget)

    def clean(self) -> None:
        self.members: dict[int, User] = {}
        for box, seat in self._seats.items():
            name = clean_line(self.cleaned_data.get(box, ""))
            if seat.user and name == seat.user.username:  # who may have left the club since
                self.members[seat.index] = seat.user
            elif name:
                try:
                    self.members[seat.index] = player_named(name, self._among)
                except ValidationError as refusal:
                    self.add_error(box, refusal)


def read_round(data: QueryDict) -> tuple[int, Counted]:
    """The round's number and its numbers. `played`, `left` and `kings` come once for each seat, in order."""
    boxes = zip_longest(*(data.getlist(box) for box in ("played", "left", "kings")), fillvalue="")
    counts = tuple(None if played == SAT_OUT else _read_count(played, left, kings) for played, left, kings in boxes)
    caller = data.get("caller", "")
    seat = None if caller in ("", NOBODY) else read_number(caller)
    key = regex.sub(r"[^0-9A-Za-z-]", "", data.get("key", "")[:64])
    return read_number(data.get("number", "")), Counted(key, counts, seat, stalled=caller == NOBODY)


def read_number(typed: str) -> int:
    if not regex.fullmatch(r"\s*\d{1,3}\s*", typed, regex.ASCII):
        raise ValidationError(_("Every box needs a whole number, from 0 up."), "not_a_number")
    return int(typed)


def _read_count(played: str, left: str, kings: str) -> Count:
    return Count(read_number(played), read_number(left), read_number(kings) if kings else None)
