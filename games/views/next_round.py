"""What can be arranged for the rounds to come: head starts, sitting out, and the last round."""

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import render

from clubs.scope import ClubRequest
from games.forms.head_starts import HeadStartsForm
from games.live import protocol as p
from games.models import Table
from games.services import logs, seats
from games.services.access import visible_table
from games.views.actions import done, logged_in_player, table_action
from games.views.room import fragment, is_host, require_valid


class LastRoundForm(forms.Form):
    round = forms.IntegerField(required=False, min_value=1)


@fragment
def head_starts_dialog(request: ClubRequest, table: Table, view: p.TableView) -> HttpResponse:
    if not is_host(request, view):
        raise PermissionDenied
    return render(request, "games/room/head_starts_dialog.html", {"table": table, "form": HeadStartsForm(view=view)})


@table_action
def set_head_starts(request: ClubRequest, table_id: str) -> HttpResponse:
    """The dialog sends each change at once, since the next deal would close it. It stays open until Done."""
    table = visible_table(table_id, request.user)
    require_valid(form := HeadStartsForm(request.POST, view=logs.look(table)))
    seats.set_head_starts(table, logged_in_player(request), form.command, form.occupants)
    return HttpResponse() if "more" in request.POST else done()


@table_action
def sit_out(request: ClubRequest, table_id: str) -> HttpResponse:
    seats.sit_out(visible_table(table_id, request.user), request.user, out=request.POST.get("out") != "False")
    return done()


@table_action
def set_last_round(request: ClubRequest, table_id: str) -> HttpResponse:
    require_valid(form := LastRoundForm(request.POST))
    command = p.SetLastRound(round=form.cleaned_data["round"])
    seats.command(visible_table(table_id, request.user), logged_in_player(request), command)
    return done()
