from datetime import time
from typing import Any

from django import template
from django.template import Context
from django.utils import timezone
from django.utils.formats import date_format, number_format
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from accounts.models import User
from clubs.models import Club
from games.engine.rules import HOUSE_RULES, name_of
from games.models import Table
from games.models.ranked import Board, Standing, Ticket
from games.models.ranked_hour import LENGTH, RankedHour
from games.models.standings import ALL_TIME
from games.ranked.club_points import DAY_STARTS_AT, MATCHES_AN_OPPONENT
from games.services.ranked import queue
from games.services.standings.reading import first_day
from games.words import rules_name, rules_text

register = template.Library()


@register.inclusion_tag("games/ranked/banner.html", takes_context=True)
def queue_banner(context: Context) -> dict[str, Any]:
    """On every page: keeps a waiting player's place, and tells them when their match is found."""
    request = context.get("request")
    user = getattr(request, "user", None)
    if request is None or not isinstance(user, User) or user.is_guest:
        return {}
    return banner_for(queue.ticket_of(user), request.path)


def banner_for(ticket: Ticket | None, path: str) -> dict[str, Any]:
    """What the banner shows on the page at this path: nothing, if it has no `state`."""
    if ticket is None or path == ticket.club.url("ranked"):
        return {}
    facts = {"ticket": ticket, "path": path}
    if ticket.table is None:
        return facts | {"state": "waiting"}
    dealt = ticket.table.status != Table.Status.WAITING
    if path == ticket.table.url:
        return {} if dealt else facts | {"state": "confirming"}
    return facts | {"state": "playing" if dealt else "found"}


@register.simple_tag
def is_queued(user: User) -> bool:
    ticket = queue.ticket_of(user)
    return bool(ticket and not ticket.table)


@register.filter
def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "±0"


@register.filter
def waited_ms(ticket: Ticket) -> int:
    return int((timezone.now() - ticket.joined_at).total_seconds() * 1000)


@register.inclusion_tag("games/ranked/hour.html")
def ranked_hour(club: Club, link: bool = True) -> dict[str, Any]:
    """When the club's next ranked hour is, or that it is on. Nothing if it has none."""
    hour, now = RankedHour.objects.first(), timezone.now()
    if hour is None or club.closed:
        return {}
    start = hour.next_start(now)
    return {"club": club, "link": link, "start": start, "end": start + LENGTH, "is_on": start <= now}


@register.inclusion_tag("games/ranked/standings_rules.html")
def standings_rules(club: Club) -> dict[str, Any]:
    return {
        "club": club,
        "limit": MATCHES_AN_OPPONENT,
        "limit_for_four": 3 * MATCHES_AN_OPPONENT,
        "day_starts": time(DAY_STARTS_AT),
    }


@register.filter
def period_name(period: str) -> str:
    return _("All time") if period == ALL_TIME else capfirst(date_format(first_day(period), "YEAR_MONTH_FORMAT"))


@register.filter
def board_name(board: Board) -> str:
    if board.kind == Board.Kind.SEASON:
        return period_name(board.key)
    if name_of(board.rules) == HOUSE_RULES:
        return ", ".join(rules_text(board.rules))
    return _("%(name)s rules") % {"name": rules_name(board.rules)}


@register.filter
def figure(standing: Standing, kind: str) -> str:
    return f"{number_format(standing.value / 10, 1)} s" if kind == Board.Kind.FASTEST else str(standing.value)
