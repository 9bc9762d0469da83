from datetime import datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any

from django import template
from django.template import Context
from django.utils import timezone
from django.utils.formats import number_format
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from clubs.models import Club
from clubs.permissions import Visitor, sees_club_text
from clubs.scope import all_clubs, club_scope
from events.forms import TimeForm
from events.models import Entry, Event, StageTable
from events.services import access, finding, gathering
from events.services.overview import StandingRow
from events.situation import situation_of

register = template.Library()
register.filter(access.title_for)
register.simple_tag(finding.stage_table_at)
register.simple_tag(situation_of)

RESULTS_SHOWN = 10
COUNTED_DOWN = timedelta(hours=1)


@register.inclusion_tag("events/call.html", takes_context=True)
def event_call(context: Context) -> dict[str, Any]:
    """On every page: calls a player to their table when it opens, in whichever club."""
    request = context.get("request")
    if request is None or not hasattr(request, "user"):
        return {}
    return call_context(request.user, request.path) | {"here": context["here"], "first_time": True}


def call_context(user: Visitor, path: str) -> dict[str, Any]:
    """For the page at this path. Somebody who is in no event costs one query."""
    if not isinstance(user, User):
        return {}
    with all_clubs():
        entered = access.entries_of(user).filter(state=Entry.State.ENTERED, event__state__in=finding.NOT_OVER).exists()
    call = finding.call_for(user) if entered else None
    is_there = call and call.table.table and call.table.table.url == path
    return {"user": user, "entered": entered, "call": None if is_there else call}


@register.inclusion_tag("events/table/waiting.html", takes_context=True)
def waiting_note(context: Context, table: StageTable) -> dict[str, Any]:
    return waiting_context(table, context["request"].user)


def waiting_context(table: StageTable, user: Visitor) -> dict[str, Any]:
    event = table.stage.event
    return {
        "club": event.club,
        "event": event,
        "table": table,
        "seated": access.seat_of(table, user) is not None,
        "may_wait": table.waits < gathering.MOST_WAITS,
    }


@register.inclusion_tag("events/player_results.html", takes_context=True)
def event_results(context: Context, club: Club, player: User) -> dict[str, Any]:
    """A player's latest finished events in this club."""
    with club_scope(club):
        results = list(finding.results_of(player)[:RESULTS_SHOWN])
    return {"results": results, "shows_titles": bool(results) and sees_club_text(context["request"].user, club)}


@register.simple_tag
def time_form(club: Club) -> TimeForm:
    return TimeForm(club=club)


@register.filter
def piece(pieces: dict[str, str], table: StageTable) -> str:
    return pieces[f"table-{table.pk}"]


@register.filter
def points(value: Fraction | float) -> str:
    """With as few decimals as it needs, and at most two."""
    return number_format(Decimal(f"{float(value):.2f}").normalize()).replace("-", "−")


@register.filter
def points_by_stage(row: StandingRow, best_of: int | None) -> str:
    """Up to their latest result. A dash is a stage that they missed, and what doesn't count is struck out."""
    earned = {index: at.points for index, at in enumerate(row.by_stage) if at and at.points is not None}
    counted = sorted(earned, key=earned.__getitem__, reverse=True)[:best_of]
    cells = ["–"] * (max(earned, default=-1) + 1)
    for index, value in earned.items():
        cells[index] = points(value) if index in counted else format_html("<s>{}</s>", points(value))
    return format_html_join(" · ", "{}", zip(cells)) if len(cells) > 1 else ""


@register.filter
def score_per_round(row: StandingRow) -> str:
    """Empty for somebody who has only places, and no scores."""
    has_scores = any(at and at.points is not None and at.seat.round_scores for at in row.by_stage)
    return number_format(Decimal(f"{float(row.per_round):.2f}")).replace("-", "−") if has_scores else ""


@register.filter
def ms_left(moment: datetime | None) -> str:
    """For a countdown, which is shown only in the last hour."""
    left = moment - timezone.now() if moment else timedelta()
    return str(left // timedelta(milliseconds=1)) if timedelta() < left <= COUNTED_DOWN else ""


@register.filter
def as_minutes(minutes: int) -> str:
    hours, minutes = divmod(minutes, 60)
    if not hours:
        return ngettext("%(count)d minute", "%(count)d minutes", minutes) % {"count": minutes}
    if not minutes:
        return ngettext("%(count)d hour", "%(count)d hours", hours) % {"count": hours}
    return _("%(hours)d hr %(minutes)d min") % {"hours": hours, "minutes": minutes}


@register.filter
def as_days(days: int) -> str:
    if days < 14:
        return ngettext("%(count)d day", "%(count)d days", days) % {"count": days}
    weeks = round(days / 7)
    return ngettext("%(count)d week", "%(count)d weeks", weeks) % {"count": weeks}


@register.filter
def shown_title(event: Event, shows_titles: bool) -> str:
    """For a list, which asks only once whether its reader is shown typed titles."""
    return str(event) if shows_titles else event.plain_title
