"""A player's weeks, as their page draws them."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from django import template
from django.template.defaultfilters import floatformat
from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games.services.history.progress import Week
from games.study.charts import Chart, Series, chart
from games.templatetags.history import minus, seconds

register = template.Library()


@dataclass(frozen=True)
class Trend:
    title: str
    latest: str
    change: str  # from the week that they played before; empty if there is none, or no change to show
    improved: bool
    chart: Chart | None


@register.filter
def short_date(day: date) -> str:
    # Translators: a date without its year, such as "Dec 28", in Django's format letters
    return format_date(day, pgettext("date format", "M j"))


@register.filter
def tenths(number: float) -> str:
    return minus(floatformat(number, 1))


@register.simple_tag
def trends(weeks: list[Week]) -> list[Trend]:
    speeds = {week.monday: week.cards_per_minute for week in weeks}
    points = {week.monday: week.points_per_round for week in weeks}
    reactions = {week.monday: week.reaction_ms for week in weeks if week.reaction_ms is not None}
    return [
        _trend(_("Cards per minute"), speeds, tenths, minus, lower_is_better=False),
        _trend(_("Points per round"), points, tenths, minus, lower_is_better=False),
        _trend(_("Reaction time"), reactions, seconds, _in_seconds, lower_is_better=True),
    ]


def _in_seconds(ms: int) -> str:
    return floatformat(ms / 1000, -2 if ms % 100 else -1)


def _trend(
    title: str,
    values: dict[date, float],
    shown: Callable[[float], str],
    tick: Callable[[int], str],
    *,
    lower_is_better: bool,
) -> Trend:
    figures = list(values.values())
    if len(figures) < 2:
        return Trend(title, shown(figures[0]) if figures else "–", "", improved=False, chart=None)
    first, change = min(values), figures[-1] - figures[-2]
    points = [((monday - first).days // 7, value) for monday, value in values.items()]
    drawn = chart(
        [Series(title, 4, points, bold=True, dotted=True)],
        label=lambda weeks: short_date(first + timedelta(weeks=weeks)),
        label_up=tick,
    )
    size = shown(abs(change))
    signed = "" if size == shown(0) else f"+{size}" if change > 0 else f"−{size}"
    return Trend(title, shown(figures[-1]), signed, improved=(change < 0) == lower_is_better, chart=drawn)
