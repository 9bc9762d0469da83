"""The table's page, and the ways to a seat at it."""

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.preferences import preferences_of
from clubs.scope import ClubRequest, club_view
from games.models import Kind, Match, Table
from games.services import archive, tables, way_back
from games.services.access import is_seated, open_to, visible_table, why_cannot_sit
from games.views.actions import player, raise_for, table_action


@club_view
@require_safe
@never_cache
def table_page(request: ClubRequest, table_id: str) -> HttpResponse:
    table = visible_table(table_id, request.user)
    if tables.is_gone(table):
        archive.interrupt(table)
        match = Match.objects.filter(table=table).first()
        return redirect(match.url) if match else render(request, "games/closed.html", {"table": table})
    if request.session.get(way_back.DISMISSED) == table.id:
        del request.session[way_back.DISMISSED]
    home = request.club.url("home")
    config = {
        "socket": f"{home}ws/t/{table.id}/",
        "home": home,
        "preferences": preferences_of(request.user),
        "preferences_url": reverse("preferences"),
        "csrf": get_token(request),
    }
    return render(request, "games/table.html", {"table": table, "config": config})


@club_view
@require_safe
def table_result(request: ClubRequest, table_id: str) -> HttpResponse:
    """What is offered under the final scores."""
    table = visible_table(table_id, request.user)
    removed = request.user.pk in table.barred
    context = {
        "table": table,
        "match": Match.objects.filter(table=table).exclude(finished_at=None).first(),
        "seated": is_seated(table, request.user),
        "rematch": None if removed else open_to(request.user).filter(previous=table).first(),
    }
    return render(request, [f"games/result/{table.kind}.html", "games/result/base.html"], context)


@table_action
def sit(request: ClubRequest, table_id: str) -> HttpResponse:
    table = visible_table(table_id, request.user)
    user = player(request)
    if reason := why_cannot_sit(table, user):
        raise ValidationError(reason)
    raise_for(tables.sit(table, user))
    return redirect(table.url)


@table_action
def rematch(request: ClubRequest, table_id: str) -> HttpResponse:
    table = visible_table(table_id, request.user)
    if table.kind != Kind.CASUAL or table.status != Table.Status.FINISHED or not is_seated(table, request.user):
        raise ValidationError("A rematch is for the players of a finished, unranked match.")
    user = player(request)
    successor = tables.rematch(table, user)
    if reason := why_cannot_sit(successor, user):
        raise ValidationError(reason)
    raise_for(tables.sit(successor, user))
    return redirect(successor.url)
