"""The shared screen: a table as a television or a video call shows it. It only watches, whoever opens it."""

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRedirect

from accounts.limits import client_address
from clubs.scope import ClubRequest, club_view
from games.live import protocol as p
from games.models import Room, Table
from games.services import codes, logs
from games.services.access import visible_table
from games.services.rooms import door, tally
from games.views.room import fragment
from games.views.rooms import room_view


@club_view
@require_http_methods(["GET", "HEAD", "POST"])
def enter_code(request: ClubRequest) -> HttpResponse:
    """The short address, for typing with a remote control."""
    typed, problem = request.POST.get("code", "")[:300], None
    if request.method == "POST":
        try:
            return redirect(_screen_url(codes.find(typed, request.user, client_address(request))))
        except ValidationError as refusal:
            problem = refusal.messages[0]
    return render(request, "games/screen/code.html", {"club": request.club, "typed": typed, "problem": problem})


@room_view
def room_screen(request: ClubRequest, room: Room) -> HttpResponse:
    return _page(request, room.table)


@club_view
@require_safe
@never_cache
def table_screen(request: ClubRequest, table_id: str) -> HttpResponse:
    table = visible_table(table_id, request.user)
    if room := door.room_shown(table, request.user, request.session):
        return redirect(_screen_url(room))
    return redirect(table.url) if logs.is_gone(table) else _page(request, table)


@club_view
@require_safe
@never_cache
def room_panel(request: ClubRequest, table_id: str) -> HttpResponse:
    """The code and the tally, for those who are let into the room. It also leads them on to the room's next table."""
    table = visible_table(table_id, request.user)
    room = door.room_shown(table, request.user, request.session)
    if room and room.table != table:
        return HttpResponseClientRedirect(_screen_url(room))
    context = {"table": table, "room": room, "standings": tally.tally_of(room) if room else []}
    return render(request, "games/screen/room.html", context)


@fragment
def dialog(request: ClubRequest, table: Table, view: p.TableView) -> HttpResponse:
    room = door.room_shown(table, request.user, request.session)
    return render(request, "games/screen/dialog.html", {"table": table, "room": room})


def _page(request: ClubRequest, table: Table) -> HttpResponse:
    socket = "" if logs.is_gone(table) else f"{table.club.url('home')}ws/t/{table.id}/"
    return render(request, "games/screen/page.html", {"table": table, "socket": socket})


def _screen_url(shown: Room | Table) -> str:
    if isinstance(shown, Room):
        return shown.club.url("room_screen", shown.key)
    return shown.club.url("table_screen", shown.id)
