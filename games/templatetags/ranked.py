from typing import Any

from django import template
from django.template import Context
from django.utils import timezone

from accounts.models import User
from games.engine.rules import describe, name_of
from games.models import Table
from games.models.ranked import Board, Standing, Ticket
from games.services.ranked import queue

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


@register.filter
def board_name(board: Board) -> str:
    if board.kind == Board.Kind.SEASON:
        return f"{board.month:%B %Y}"
    name = name_of(board.rules)
    return ", ".join(describe(board.rules)) if name == "House rules" else f"{name} rules"


@register.filter
def figure(standing: Standing, kind: str) -> str:
    return f"{standing.value / 10:.1f} s" if kind == Board.Kind.FASTEST else str(standing.value)
