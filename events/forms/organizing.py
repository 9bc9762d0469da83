"""What an organizer changes while an event runs."""

from typing import Any

from django import forms
from django.contrib.humanize.templatetags.humanize import ordinal
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.fields import LineField
from events.models import Entry, Event, Stage, StageSeat, StageTable, Way
from events.services.opening import has_not_started
from games.engine.rules import RANGES
from games.forms.head_starts import in_words

NO_SHOW = 0  # in place of a place


def chosen_entry(event: Event, entry_id: str | None) -> Entry:
    gone = _("That entry no longer exists.")
    field = forms.ModelChoiceField(event.entries.all(), error_messages={"required": gone, "invalid_choice": gone})
    entry: Entry = field.clean(entry_id)
    return entry


def tables_not_started(stage: Stage) -> list[StageTable]:
    return list(filter(has_not_started, stage.tables.select_related("pad")))


class SwapForm(forms.Form):
    """Two entrants whose tables have not started."""

    def __init__(self, *args: Any, stage: Stage) -> None:
        super().__init__(*args)
        seats = StageSeat.objects.filter(table__in=tables_not_started(stage)).order_by("table__number", "index")
        entries, by_table = {}, dict[str, list[tuple[int, str]]]()
        for seat in seats.select_related("table", "entry__user", "entry__partner"):
            entries[str(seat.entry_id)] = seat.entry
            by_table.setdefault(str(seat.table), []).append((seat.entry_id, str(seat)))
        self.is_possible = len(by_table) > 1
        message = _("Choose two entrants whose tables haven’t started.")
        for name, label in {"first": _("This entrant"), "second": _("Swaps seats with")}.items():
            self.fields[name] = forms.TypedChoiceField(
                label=label,
                choices=[("", "–"), *by_table.items()],
                coerce=entries.__getitem__,
                error_messages={"required": message, "invalid_choice": message},
            )


class CorrectionForm(forms.Form):
    """A place for each entrant of a table."""

    def __init__(self, *args: Any, table: StageTable) -> None:
        super().__init__(*args)
        self.seats = list(table.seats.select_related("entry__user", "entry__partner"))
        places = [(place, ordinal(place)) for place in range(1, len(self.seats) + 1)]
        unplaced = NO_SHOW if table.is_finished else None
        message = _("Choose a place for everybody.")
        for seat in self.seats:
            self.fields[f"place_{seat.entry_id}"] = forms.TypedChoiceField(
                label=str(seat),
                choices=[("", "–"), *places, (NO_SHOW, _("Didn’t play"))],
                coerce=int,
                initial=seat.place or unplaced,
                error_messages={"required": message, "invalid_choice": message},
            )
        self.fields["reason"] = LineField(
            label=_("Reason (optional)"), help_text=_("It goes in the club’s log."), max_length=200, required=False
        )

    @property
    def places(self) -> dict[int, int | None]:
        return {seat.entry_id: self.cleaned_data[f"place_{seat.entry_id}"] or None for seat in self.seats}


class EntrantForm(forms.Form):
    """Only the fields that the event leaves open."""

    real_cards = forms.BooleanField(
        label=gettext_lazy("Plays with real cards"),
        help_text=gettext_lazy("Those who do are seated together, and keep score on a score pad."),
        required=False,
    )
    nertz_size = forms.TypedChoiceField(label=gettext_lazy("Nertz pile"), coerce=int)

    def __init__(self, data: Any = None, *, entry: Entry) -> None:
        event = entry.event
        self.usual_size = event.rules.nertz_size
        initial = {"real_cards": entry.real_cards, "nertz_size": entry.nertz_size or self.usual_size}
        super().__init__(data, initial=initial)
        smallest = RANGES["nertz_size"][0]
        sizes = [(size, in_words(size, self.usual_size)) for size in range(self.usual_size, smallest - 1, -1)]
        self.fields["nertz_size"].choices = sizes  # type: ignore[attr-defined]
        if not event.head_starts_allowed:
            del self.fields["nertz_size"]
        if event.way in (Way.REAL_CARDS, Way.SAME_DEAL) or not entry.user_id:
            del self.fields["real_cards"]

    @property
    def head_start(self) -> int | None:
        size: int = self.cleaned_data["nertz_size"]
        return None if size == self.usual_size else size
