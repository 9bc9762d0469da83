"""What an organizer chooses for an event, with its defaults and limits."""

from datetime import datetime, time, timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec import Struct
from msgspec.structs import asdict, replace

from accounts.text import clean_line, clean_paragraphs, split_list
from accounts.words import bad_word
from clubs.models import Club
from events import estimates
from events.models import Event, Format, Pace, Repeat, Way
from events.models.event import DESCRIPTION_LENGTH, MAX_ENTRANTS, MIN_ENTRANTS, TITLE_LENGTH
from games.engine.rules import CLASSIC, MAX_SEATS, MIN_SEATS, Rules, without_end
from games.models.challenges import MAX_ROUNDS as MOST_SAME_DEAL_ROUNDS
from games.services.club_rules import default_rules

STAGES = {Format.SWISS: (1, 12), Format.LEAGUE: (2, 26)}
RANGES = {
    "table_size": (MIN_SEATS, MAX_SEATS),
    "rounds": (1, 20),
    "break_minutes": (0, 60),
    "days_per_stage": (1, 31),
    "max_entrants": (MIN_ENTRANTS, MAX_ENTRANTS),
}
FARTHEST_START = timedelta(days=366)
CLOCK_SLACK = timedelta(minutes=5)  # a start that has only just passed means "now"
USUAL_ENTRANTS = 12  # for an estimate


class Plan(Struct, frozen=True, kw_only=True):
    """Each field but `rules` is one of the event's own."""

    format: str
    starts_at: datetime
    title: str = ""
    description: str = ""
    way: str = Way.TOGETHER.value
    stage_count: int | None = 3  # a knockout ignores it
    best_of: int | None = None  # only a league has it
    table_size: int = 4
    rules: Rules = CLASSIC
    rounds: int | None = 3  # None plays to the rules' target
    pace: str = Pace.BREAK.value  # a league and a stage with a window are always on set dates
    break_minutes: int = 3
    days_per_stage: int = 7
    default_time: time | None = None  # by appointment, in the club's time zone; None is the start's time of day
    max_entrants: int = MAX_ENTRANTS
    guests_allowed: bool = True
    pairs_allowed: bool = False
    head_starts_allowed: bool = False
    repeat: str = Repeat.NEVER.value

    def fields(self) -> dict[str, Any]:
        """For the event's row."""
        values = asdict(self)
        return values | {"rule_changes": values.pop("rules").changes()}


class Estimate(Struct, frozen=True):
    stages: int
    match_minutes: int
    minutes: int | None  # in all, if it is played in one sitting
    days: int | None  # in all, if it is not


def default_plan(club: Club, format: str, starts_at: datetime) -> Plan:
    plan = Plan(format=format, starts_at=starts_at, rules=without_end(default_rules(club)))
    if format == Format.KNOCKOUT:
        return replace(plan, stage_count=None, rounds=None)
    return replace(plan, stage_count=8, best_of=6, pace=Pace.TIMETABLE.value) if format == Format.LEAGUE else plan


def plan_of(event: Event) -> Plan:
    return Plan(**{name: getattr(event, name) for name in Plan.__struct_fields__})


def estimate(plan: Plan, entrants: int = USUAL_ENTRANTS) -> Estimate:
    """The number of entrants matters only to a knockout."""
    plan = _consistent(plan)
    stages = estimates.stages_in(plan.stage_count, entrants, plan.table_size)
    a_match = estimates.match_minutes(plan.rounds, plan.rules.target, real_cards=plan.way == Way.REAL_CARDS)
    if plan.way in (Way.APPOINTMENT, Way.SAME_DEAL):
        return Estimate(stages, a_match, None, stages * plan.days_per_stage)
    if plan.pace == Pace.TIMETABLE and stages > 1:
        return Estimate(stages, a_match, None, (stages - 1) * plan.days_per_stage + 1)
    return Estimate(stages, a_match, estimates.sitting_minutes(stages, a_match, plan.break_minutes), None)


def cleaned(club: Club, plan: Plan) -> Plan:
    """The plan as it is stored. A refusal's `params["field"]` names the field at fault."""
    plan = _consistent(replace(plan, title=clean_line(plan.title), description=clean_paragraphs(plan.description)))
    for field, choices in {"format": Format, "way": Way, "pace": Pace, "repeat": Repeat}.items():
        if getattr(plan, field) not in choices.values:
            raise refusal(field, "no_such_choice", _("Choose one from the list."))
    _check_text(club, plan)
    _check_numbers(plan)
    _check_way(plan)
    return plan


def check_start(starts_at: datetime) -> None:
    now = timezone.now()
    if starts_at < now - CLOCK_SLACK:
        raise refusal("starts_at", "in_the_past", _("That time has already passed."))
    if starts_at > now + FARTHEST_START:
        raise refusal("starts_at", "too_far_ahead", _("Choose a time within the next year."))


def refusal(field: str, code: str, message: str, **params: object) -> ValidationError:
    return ValidationError(message, code, {"field": field, **params})


def _consistent(plan: Plan) -> Plan:
    """Without the choices that mean nothing for its format and its way."""
    dated = plan.format == Format.LEAGUE or plan.way in (Way.APPOINTMENT, Way.SAME_DEAL)
    return replace(
        plan,
        stage_count=None if plan.format == Format.KNOCKOUT else plan.stage_count,
        best_of=plan.best_of if plan.format == Format.LEAGUE else None,
        pace=Pace.TIMETABLE.value if dated else plan.pace,
        default_time=plan.default_time if plan.way == Way.APPOINTMENT else None,
        rules=without_end(plan.rules) if plan.rounds else plan.rules,
    )


def _check_text(club: Club, plan: Plan) -> None:
    for field, longest in {"title": TITLE_LENGTH, "description": DESCRIPTION_LENGTH}.items():
        text = getattr(plan, field)
        if len(text) > longest:
            raise refusal(field, "too_long", _("Use at most %(limit)d characters."), limit=longest)
        if word := bad_word(text, split_list(club.extra_words)):  # Visitors read it, so no word is allowed.
            raise refusal(field, "bad_word", _("“%(word)s” isn’t allowed here."), word=word)


def _check_numbers(plan: Plan) -> None:
    ranges = dict(RANGES)
    if plan.format != Format.KNOCKOUT:
        ranges["stage_count"] = STAGES[Format(plan.format)]
        ranges["best_of"] = (1, plan.stage_count or 1)
    if plan.way == Way.SAME_DEAL:
        ranges["rounds"] = (1, MOST_SAME_DEAL_ROUNDS)
    if plan.way == Way.APPOINTMENT:  # so that there is time to agree before the default time
        ranges["days_per_stage"] = (2, RANGES["days_per_stage"][1])
    optional = {"best_of"} if plan.way == Way.SAME_DEAL else {"best_of", "rounds"}
    for field, (least, most) in ranges.items():
        value = getattr(plan, field)
        if not (field in optional if value is None else least <= value <= most):
            message = _("Choose a number from %(least)d to %(most)d.")
            raise refusal(field, "out_of_range", message, least=least, most=most)


def _check_way(plan: Plan) -> None:
    if plan.way != Way.SAME_DEAL:
        return
    if plan.format != Format.LEAGUE:
        raise refusal("way", "same_deal_needs_league", _("Only a league can be played on the same deal."))
    for field in ("pairs_allowed", "head_starts_allowed"):
        if getattr(plan, field):
            message = _("On the same deal, everybody plays alone and with the same cards.")
            raise refusal(field, "not_on_the_same_deal", message)
