from datetime import time
from typing import Any

from django import forms
from django.utils.dates import WEEKDAYS
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from clubs.models import Club
from clubs.time_zones import time_zones
from games.models.ranked_hour import RankedHour

USUAL_TIME = time(20)


class RankedHourForm(forms.Form):
    weekdays = forms.TypedMultipleChoiceField(
        label=_("Days"),
        help_text=_("Leave them all unchecked to have no ranked hour."),
        choices=[(number, capfirst(name)) for number, name in WEEKDAYS.items()],
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    at = forms.TimeField(label=_("Starts at"), widget=forms.TimeInput({"type": "time"}, format="%H:%M"))
    time_zone = forms.ChoiceField(label=_("Time zone"), help_text=_("Players see the time in their own time zone."))

    def __init__(self, data: Any, club: Club, hour: RankedHour | None) -> None:
        hour = hour or RankedHour(weekdays=[], time=USUAL_TIME, time_zone=club.time_zone)
        super().__init__(data, initial={"weekdays": hour.weekdays, "at": hour.time, "time_zone": hour.time_zone})
        self.fields["time_zone"].choices = time_zones(hour.time_zone)  # type: ignore[attr-defined]
