"""The form for a new event, and for changing one. The limits are the service's, so that they are stated once."""

from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _
from msgspec.structs import asdict, replace

from accounts.fields import LineField, ParagraphsField
from accounts.models import User
from clubs.models import Club
from clubs.permissions import sees_typed_text
from clubs.time_zones import place_of
from events.forms.times import LocalTimeField, ZonedForm
from events.models import Event, Format, Pace, Repeat, Way
from events.models.event import DESCRIPTION_LENGTH, TITLE_LENGTH
from events.services import plan as plans
from games.forms.rules import RulesForm

STILL_OPEN_ONCE_STARTED = ("title", "description")
FORMATS = {
    Format.SWISS: _("Swiss: everybody plays every stage, and the most points win"),
    Format.KNOCKOUT: _("Knockout: the top half of each table moves on, until the final"),
    Format.LEAGUE: _("League: a season of matchdays, where your best ones count"),
}
# Where the formats' defaults differ, the form has a field for each. By format, the form's name for the plan's field:
OWN_FIELDS = {
    Format.SWISS: {},
    Format.KNOCKOUT: {"rounds": "knockout_rounds"},
    Format.LEAGUE: {"stage_count": "matchdays"},
}
ABOVE_THE_FOLD = {"format", "title", "starts_at", "way", "stage_count", "matchdays", "best_of", "days_per_stage"}
MAY_BE_EMPTY = ("title", "description", "rounds", "best_of", "default_time")


def number(label: Any, limits: tuple[int, int], help_text: Any = "") -> forms.IntegerField:
    widget = forms.NumberInput({"min": limits[0], "max": limits[1]})
    return forms.IntegerField(label=label, help_text=help_text, required=False, widget=widget)


def match_lengths() -> list[tuple[int | str, str]]:
    least, most = plans.RANGES["rounds"]
    by_rounds = [
        (count, ngettext("%(count)d round", "%(count)d rounds", count) % {"count": count})
        for count in range(least, most + 1)
    ]
    return [("", gettext("To the winning score")), *by_rounds]


def match_length() -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label=_("Each match"),
        help_text=_("With a set number of rounds, the rules’ winning score doesn’t apply."),
        choices=match_lengths,
        coerce=int,
        empty_value=None,
        required=False,
    )


class EventForm(ZonedForm, RulesForm):
    format = forms.ChoiceField(label=_("Format"), choices=list(FORMATS.items()), widget=forms.RadioSelect)
    title = LineField(label=_("Title (optional)"), max_length=TITLE_LENGTH, required=False)
    starts_at = LocalTimeField(label=_("Starts"), help_text=_("In your own time zone."))
    repeat = forms.ChoiceField(label=_("Repeat"), choices=Repeat.choices, required=False)
    way = forms.ChoiceField(label=_("How it’s played"), choices=Way.choices, required=False)
    stage_count = number(_("Stages"), plans.STAGES[Format.SWISS])
    matchdays = number(_("Matchdays"), plans.STAGES[Format.LEAGUE])
    best_of = number(_("Matchdays that count"), (1, plans.STAGES[Format.LEAGUE][1]), _("Leave it empty to count all."))
    days_per_stage = number(_("Days from one to the next"), plans.RANGES["days_per_stage"])

    description = ParagraphsField(
        label=_("Description"), max_length=DESCRIPTION_LENGTH, required=False, widget=forms.Textarea({"rows": 3})
    )
    table_size = number(_("Players per table"), plans.RANGES["table_size"])
    rounds = match_length()
    knockout_rounds = match_length()
    pace = forms.ChoiceField(label=_("The next stage starts"), choices=Pace.choices, required=False)
    break_minutes = number(_("Break, in minutes"), plans.RANGES["break_minutes"])
    default_time = forms.TimeField(
        label=_("Default time"), required=False, widget=forms.TimeInput({"type": "time"}, format="%H:%M")
    )
    max_entrants = number(_("Most entrants"), plans.RANGES["max_entrants"], _("Any more go on the waiting list."))
    guests_allowed = forms.BooleanField(label=_("Guests can enter"), required=False)
    pairs_allowed = forms.BooleanField(label=_("Two partners can share a seat"), required=False)
    head_starts_allowed = forms.BooleanField(label=_("The organizer can give head starts"), required=False)

    def __init__(self, data: Any, *, club: Club, event: Event | None = None) -> None:
        self.club, self.event = club, event
        self.has_started = event is not None and event.state != Event.State.UPCOMING
        shown = plans.plan_of(event) if event else self._starting_point(Format.SWISS)
        super().__init__(data, rules=shown.rules, initial=self._initial(shown))
        self.fields["default_time"].help_text = gettext(
            "A table that agrees on no time opens then, on its last day. In the club’s time zone: %(zone)s."
        ) % {"zone": place_of(club.time_zone)}
        if not club.is_default:
            self.fields["guests_allowed"].help_text = gettext("They first join the club, by an invitation link.")
        if self.has_started:
            self.fields = {name: self.fields[name] for name in STILL_OPEN_ONCE_STARTED}
        self.use_zone_of(club, "starts_at")

    @property
    def plan(self) -> plans.Plan:
        """A field that was left out keeps its default, or what the event has."""
        data = self.cleaned_data
        format = Format(self.event.format if self.event and self.has_started else data["format"])
        chosen = {}
        for field in plans.Plan.__struct_fields__:
            name = OWN_FIELDS[format].get(field, field)
            if name in data and (data[name] not in (None, "") or (field in MAY_BE_EMPTY and name in self.data)):
                chosen[field] = data[name]
        if not self.has_started:
            chosen["rules"] = self.rules
        plan = replace(self._starting_point(format), **chosen)
        all_count = plan.best_of and plan.stage_count and plan.best_of > plan.stage_count
        return replace(plan, best_of=None) if all_count else plan

    @property
    def expected_entrants(self) -> int:
        return min(self._plan_so_far().max_entrants, plans.USUAL_ENTRANTS)

    @property
    def estimate(self) -> plans.Estimate | None:
        """None while the form describes no event that could be played."""
        try:
            return plans.estimate(self._plan_so_far(), self.expected_entrants)
        except ValidationError:
            return None

    @property
    def obstacle(self) -> str:
        """Why there is no estimate, with the label of the field at fault."""
        try:
            self._plan_so_far()
        except ValidationError as refusal:
            name, reason = self._field_at_fault(refusal), refusal.messages[0]
            return f"{self.fields[name].label}: {reason}" if name else reason
        return ""

    @property
    def is_unfolded(self) -> bool:
        """Whether an error may lie among the folded fields."""
        return bool(set(self.errors) - ABOVE_THE_FOLD - {"__all__"})

    def lock_text_for(self, user: User) -> None:
        """In family mode, the title and the description stay as they are."""
        if not sees_typed_text(user, None):
            for name in STILL_OPEN_ONCE_STARTED:
                self.fields[name].disabled = True
                self.fields[name].help_text = gettext("In family mode, typed text is not sent to other players.")

    def add_refusal(self, refusal: ValidationError) -> None:
        """Beside the field that the service names."""
        self.add_error(self._field_at_fault(refusal), refusal)

    def _field_at_fault(self, refusal: ValidationError) -> str | None:
        field = (getattr(refusal, "params", None) or {}).get("field", "")
        name = OWN_FIELDS.get(self.cleaned_data.get("format", Format.SWISS), {}).get(field, field)
        return name if name in self.fields else None

    def _plan_so_far(self) -> plans.Plan:
        if not self.is_bound:
            return self._starting_point(Format(self.initial["format"]))
        for name, errors in self.errors.as_data().items():
            if name not in ("title", "description", "starts_at"):
                raise plans.refusal(name, "invalid", errors[0].messages[0].replace("%", "%%"))
        return plans.cleaned(self.club, replace(self.plan, title="", description=""))

    def _starting_point(self, format: Format) -> plans.Plan:
        if self.event and self.event.format == format:
            return plans.plan_of(self.event)
        return plans.default_plan(self.club, format, _next_full_hour())

    def _initial(self, shown: plans.Plan) -> dict[str, Any]:
        swiss, knockout, league = map(self._starting_point, (Format.SWISS, Format.KNOCKOUT, Format.LEAGUE))
        return asdict(shown) | {
            "stage_count": swiss.stage_count,
            "rounds": swiss.rounds if shown.format == Format.KNOCKOUT else shown.rounds,
            "knockout_rounds": knockout.rounds,
            "matchdays": league.stage_count,
            "best_of": league.best_of,
        }


def _next_full_hour() -> datetime:
    """At least half an hour away, so that there is time to enter."""
    return (timezone.now() + timedelta(minutes=90)).replace(minute=0, second=0, microsecond=0)
