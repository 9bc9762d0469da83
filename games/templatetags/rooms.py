from typing import Any

from django import template
from django.http.request import split_domain_port
from django.template import RequestContext

from accounts.models import User
from games.models import Room, Table
from games.services.rooms import arrivals, door, line, managing, tally

register = template.Library()


@register.simple_tag(takes_context=True)
def room_of(context: RequestContext, table: Table) -> Room | None:
    """The table's room, if the visitor is let into it."""
    return door.room_shown(table, context.request.user, context.request.session)


@register.simple_tag(takes_context=True)
def room_name(context: RequestContext, table: Table) -> str:
    return managing.name_shown(table, context.request.user)


@register.simple_tag(takes_context=True)
def my_rooms(context: RequestContext) -> list[Room]:
    user = context.request.user
    return [room for room in door.rooms_of(user) if not door.is_kept_out(room, user)] if isinstance(user, User) else []


@register.inclusion_tag("games/rooms/ways_in.html", takes_context=True)
def ways_in(context: RequestContext, room: Room) -> dict[str, Any]:
    request = context.request
    return {
        "room": room,
        "link": request.build_absolute_uri(room.url),
        "site": request.get_host(),
        "local": split_domain_port(request.get_host())[0] in ("localhost", "127.0.0.1", "[::1]"),
    }


@register.inclusion_tag("games/rooms/tally.html")
def evening_tally(room: Room, from_matches: int = 1) -> dict[str, Any]:
    """Shows nothing until so many matches have been played."""
    matches = tally.matches_of_the_evening(room)
    standings = tally.add_up(matches) if len(matches) >= from_matches else []
    return {"room": room, "matches": len(matches), "standings": standings}


@register.simple_tag(takes_context=True)
def line_at(context: RequestContext, table: Table) -> dict[str, Any]:
    """Who waits for a seat, and the visitor's own place among them, from 1."""
    people, user = [member.user for member in line.waiting(table)], context.request.user
    return {"people": people, "place": people.index(user) + 1 if user in people else None}


register.simple_tag(line.has_no_seat_now)
register.simple_tag(arrivals.not_here_yet)
