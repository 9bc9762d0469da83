"""The dialogs and buttons by which two people come to share a seat, and split up again."""

from django.http import HttpResponse
from django.shortcuts import redirect, render

from clubs.scope import ClubRequest
from games.live import protocol as p
from games.models import Table
from games.services import partners
from games.services.access import visible_table
from games.views.actions import chosen_user, done, logged_in_player, player, table_action
from games.views.room import fragment


@fragment
def dialog(request: ClubRequest, table: Table, view: p.TableView, template: str) -> HttpResponse:
    context = {"table": table, "singles": view.singles, "typed_name": request.GET.get("name", "")}
    return render(request, f"games/partners/{template}.html", context)


@table_action
def ask(request: ClubRequest, table_id: str) -> HttpResponse:
    table, is_new = visible_table(table_id, request.user), not request.user.is_authenticated
    other_id = chosen_user(request, "partner")
    partners.ask(table, player(request, table), other_id)
    return redirect(table.url) if is_new else done()  # A new guest's socket has to open again, as theirs.


@table_action
def accept(request: ClubRequest, table_id: str, user_id: int) -> HttpResponse:
    partners.accept(visible_table(table_id, request.user), logged_in_player(request), user_id)
    return done()


@table_action
def drop_ask(request: ClubRequest, table_id: str, user_id: int) -> HttpResponse:
    partners.drop_ask(visible_table(table_id, request.user), logged_in_player(request), user_id)
    return done()


@table_action
def pair(request: ClubRequest, table_id: str) -> HttpResponse:
    table = visible_table(table_id, request.user)
    partners.pair(table, logged_in_player(request), chosen_user(request, "first"), chosen_user(request, "second"))
    return done()


@table_action
def split(request: ClubRequest, table_id: str, user_id: int) -> HttpResponse:
    partners.split(visible_table(table_id, request.user), logged_in_player(request), user_id)
    return done()
