"""The lobby, and the ways from it to a table."""

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from accounts.limits import client_address
from accounts.models import User
from clubs.scope import ClubRequest, club_view
from games.bots.profile import Profile
from games.forms.tables import NewTableForm
from games.live.store import StoreUnavailable
from games.models import Table
from games.services import codes, lobby_list, quick_join, seats, way_back
from games.services.access import visible_table
from games.services.casual import open_casual
from games.services.club_rules import default_rules
from games.services.seats import UNAVAILABLE
from games.services.tables import Setup
from games.views.actions import go_back, player, table_action

form_page = require_http_methods(["GET", "HEAD", "POST"])


@club_view
@require_safe
@never_cache
def lobby_page(request: ClubRequest) -> HttpResponse:
    number, may_play = request.GET.get("page", ""), lobby_list.may_play(request.user, request.club)
    parts = lobby_list.LobbyList(request.club).parts(request.user, number, may_play)
    context = {"club": request.club, "parts": parts, "page_number": number, "may_play": may_play}
    return render(request, "games/lobby/page.html", context)


@table_action
def join_quickly(request: ClubRequest) -> HttpResponse:
    return redirect(quick_join.join(request.club, player(request)).url)


@table_action
def regroup(request: ClubRequest, table_id: str) -> HttpResponse:
    """Sent every few seconds by the page of somebody who waits alone."""
    table = visible_table(table_id, request.user)
    other = quick_join.regroup(table, request.user) if isinstance(request.user, User) else None
    return redirect(other.url) if other else HttpResponse(status=204)


@club_view
@form_page
def new_table(request: ClubRequest) -> HttpResponse:
    memory = f"new_table:{request.club.pk}"
    form = NewTableForm(
        request.POST if request.method == "POST" else None,
        rules=default_rules(request.club),
        initial=request.session.get(memory),
    )
    if form.is_valid():
        try:
            table = _open(request, form)
        except ValidationError as refusal:
            form.add_error(None, refusal)
        except StoreUnavailable:
            form.add_error(None, UNAVAILABLE)
        else:
            request.session[memory] = {**form.cleaned_data, **NewTableForm(rules=form.rules).initial}
            return redirect(table.url)
    context = {"club": request.club, "form": form, "may_play": lobby_list.may_play(request.user, request.club)}
    return render(request, "games/lobby/new.html", context)


@club_view
@form_page
def join_code(request: ClubRequest) -> HttpResponse:
    typed, problem = request.POST.get("code", "")[:300], None
    if request.method == "POST":
        try:
            return redirect(codes.find(typed, request.user, client_address(request)).url)
        except ValidationError as refusal:
            problem = refusal.messages[0]
    return render(request, "games/lobby/code.html", {"club": request.club, "typed": typed, "problem": problem})


@table_action
def leave(request: ClubRequest, table_id: str) -> HttpResponse:
    """Gives up a seat from another page."""
    table = visible_table(table_id, request.user)
    seats.leave(table, request.user)
    request.session[way_back.DISMISSED] = table.id
    return redirect(request.club.url("lobby"))


@table_action
def dismiss(request: ClubRequest, table_id: str) -> HttpResponse:
    """Stops the pages from offering the way back to a match that was left."""
    request.session[way_back.DISMISSED] = visible_table(table_id, request.user).id
    return go_back(request)


def _open(request: ClubRequest, form: NewTableForm) -> Table:
    user, chosen = player(request), form.cleaned_data
    bots = [Profile(chosen["level"])] * chosen["bots"]
    setup = Setup(rules=form.rules, bots=bots, size=chosen["seats"])
    return open_casual(request.club, user, setup, public=chosen["public"])
