"""A time that somebody types in their own zone. `zone.js` is the browser's half."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext_lazy

from clubs.models import Club


class LocalTimeField(forms.DateTimeField):
    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
    default_error_messages = dict.fromkeys(["required", "invalid"], gettext_lazy("Choose a date and a time."))

    def prepare_value(self, value: Any) -> Any:
        return value  # the form has put it into its zone

    def validate(self, value: datetime | None) -> None:
        super().validate(value)
        if value and not 2000 < value.year < 3000:  # which could not be put into another zone
            raise ValidationError(self.error_messages["invalid"], "invalid")


class ZonedForm(forms.Form):
    """Reads its times in the zone that the browser names, or else in the club's."""

    zone = forms.CharField(required=False, widget=forms.HiddenInput)

    def use_zone_of(self, club: Club, time_field: str) -> None:
        self.typed_in = _zone_named(self.data.get("zone", "")) or club.zone
        self.initial["zone"] = club.time_zone
        if self.is_bound or time_field not in self.fields:
            return
        moment = self.initial.get(time_field)
        self.fields[time_field].widget.attrs["data-moment"] = moment.isoformat() if moment else ""
        self.initial[time_field] = moment and moment.astimezone(club.zone)

    def full_clean(self) -> None:
        with timezone.override(self.typed_in):
            super().full_clean()


class TimeForm(ZonedForm):
    when = LocalTimeField(label=gettext_lazy("Date and time"))

    def __init__(self, *args: Any, club: Club, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.use_zone_of(club, "when")


def _zone_named(name: str) -> ZoneInfo | None:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return None
