"""A room's link, and what its people do from their table's page."""

from collections.abc import Callable
from functools import wraps
from io import BytesIO
from typing import Any

import segno
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import User
from clubs.scope import ClubRequest, club_view
from games.live import protocol as p
from games.models import Room, Table
from games.services.access import visible_table
from games.services.rooms import door, line, managing, next_match
from games.views.actions import done, logged_in_player, player, table_action
from games.views.room import fragment


def room_view(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponseBase]:
    """A page under a room's link, which lets in whoever opens it. The view gets the room."""

    @club_view
    @require_safe
    @never_cache
    @wraps(view)
    def look(request: ClubRequest, room_key: str, **kwargs: Any) -> HttpResponse:
        room = Room.objects.select_related("club", "owner").filter(key=room_key.lower()).first()
        if room is None or door.is_kept_out(room, request.user):
            context = {"club": request.club, "kept_out": room is not None}
            return render(request, "games/rooms/shut.html", context, status=403 if room else 404)
        door.enter(room, request.user, request.session)
        return view(request, room, **kwargs)

    return look


@room_view
def room_door(request: ClubRequest, room: Room) -> HttpResponse:
    if (table := room.table).is_running:
        return redirect(table.url)
    return render(request, "games/rooms/door.html", {"club": request.club, "room": room, "table": table})


@room_view
def qr_code(request: ClubRequest, room: Room) -> HttpResponse:
    image = BytesIO()
    segno.make_qr(request.build_absolute_uri(room.url)).save(image, kind="svg", light="#fff", omitsize=True)
    return HttpResponse(image.getvalue(), content_type="image/svg+xml")


@table_action
def sit(request: ClubRequest, room_key: str) -> HttpResponse:
    room, user = get_object_or_404(Room, key=room_key), player(request)
    if not door.is_kept_out(room, user):
        door.enter(room, user, request.session)
    return redirect(next_match.join(room, user).url)


@table_action
def play_again(request: ClubRequest, table_id: str) -> HttpResponse:
    user = player(request) if request.user.is_authenticated else request.user  # a guest may bring a new name
    return redirect(next_match.play_again(visible_table(table_id, request.user), user).url)


@table_action
def go_home(request: ClubRequest, table_id: str) -> HttpResponse:
    next_match.go_home(visible_table(table_id, request.user), request.user)
    return redirect(request.club.url("home"))


@fragment
def line_name_dialog(request: ClubRequest, table: Table, view: p.TableView) -> HttpResponse:
    return render(request, "games/rooms/line_name_dialog.html", {"table": table})


@table_action
def join_line(request: ClubRequest, table_id: str) -> HttpResponse:
    table = visible_table(table_id, request.user)
    line.sit_or_wait(table, player(request, table))
    return redirect(table.url)


@table_action
def leave_line(request: ClubRequest, table_id: str) -> HttpResponse:
    line.leave(visible_table(table_id, request.user), request.user)
    return done()


@table_action
def give_up_seat(request: ClubRequest, table_id: str) -> HttpResponse:
    line.give_up_seat(visible_table(table_id, request.user), logged_in_player(request))
    return done()


@fragment
def invitation(request: ClubRequest, table: Table, view: p.TableView) -> HttpResponse:
    return render(request, "games/rooms/invitation.html", {"table": table})


@fragment
def room_dialog(request: ClubRequest, table: Table, view: p.TableView) -> HttpResponse:
    if not (room := door.room_shown(table, request.user, request.session)):
        raise Http404
    return render(request, "games/rooms/room_dialog.html", {"table": table, "room": room})


@fragment
def settings_dialog(request: ClubRequest, table: Table, view: p.TableView) -> HttpResponse:
    if not managing.may_manage(table, request.user):
        raise PermissionDenied
    may_readmit = view.phase == "waiting" and view.host_user == request.user.pk
    context = {
        "table": table,
        "cannot_name": managing.why_cannot_name(table, logged_in_player(request)),
        "removed": User.objects.filter(pk__in=table.barred if may_readmit else (), is_active=True),
    }
    return render(request, "games/rooms/settings_dialog.html", context)


@table_action
def rename(request: ClubRequest, table_id: str) -> HttpResponse:
    managing.rename(visible_table(table_id, request.user), logged_in_player(request), request.POST.get("room_name", ""))
    return done()


@table_action
def let_back_in(request: ClubRequest, table_id: str, user_id: int) -> HttpResponse:
    managing.let_back_in(visible_table(table_id, request.user), logged_in_player(request), user_id)
    return done()


@table_action
def replace_link(request: ClubRequest, table_id: str) -> HttpResponse:
    managing.replace_link(visible_table(table_id, request.user), logged_in_player(request))
    return done()
