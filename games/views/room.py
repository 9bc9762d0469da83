"""The waiting room, and the seats between rounds: fragments of the table's page, and the host's commands."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import User
from clubs.scope import ClubRequest, club_view
from games.bots.profile import Profile
from games.forms.bots import BotForm
from games.forms.tables import SeatsAndRulesForm
from games.live import protocol as p
from games.live.store import LogGone, StoreUnavailable
from games.models import Table
from games.services import lobby, logs, quick_join, seats
from games.services.access import visible_table, why_cannot_sit
from games.services.levels import level_for
from games.services.rooms import arrivals
from games.views.actions import chosen_user, done, logged_in_player, table_action


def fragment(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponseBase]:
    """A part of a hosted table's page. The view gets the table, and the public view of it."""

    @club_view
    @require_safe
    @never_cache
    @wraps(view)
    def look(request: ClubRequest, table_id: str, **kwargs: Any) -> HttpResponse:
        table = visible_table(table_id, request.user)
        if not table.kind.policy.hosted:
            raise Http404
        try:
            return view(request, table, logs.look(table), **kwargs)
        except (LogGone, StoreUnavailable):
            return HttpResponse(status=204)  # the table's socket tells the player

    return look


@fragment
def seating(request: ClubRequest, table: Table, view: p.TableView, template: str) -> HttpResponse:
    user = request.user
    people = {person.user: person for seat in view.seats for person in seat.people}
    seated = user.pk in people
    bots = [(index, seat) for index, seat in enumerate(view.seats) if not seat.user and not seat.successor]
    context = {
        "table": table,
        "view": view,
        "host": people.get(view.host_user),
        "hosting": is_host(request, view),
        "seated": seated,
        "paired": view.has_a_partner(user.pk),
        "queued": bool(user.pk) and any(seat.successor_user == user.pk for seat in view.seats),
        "free": view.size - len(view.seats),
        "bots": bots,
        "alone": len(view.seats) == 1 and quick_join.waits_alone(table, user.pk),
        "shut_out": not seated and _why_shut_out(request, table),
    }
    return render(request, f"games/room/{template}.html", context)


@fragment
def rules_dialog(request: ClubRequest, table: Table, view: p.TableView) -> HttpResponse:
    if not is_host(request, view):
        raise PermissionDenied
    form = SeatsAndRulesForm(rules=view.rules, initial={"seats": view.size})
    return render(request, "games/room/rules_dialog.html", {"table": table, "form": form})


@fragment
def bot_dialog(request: ClubRequest, table: Table, view: p.TableView, seat: int) -> HttpResponse:
    if not is_host(request, view):
        raise PermissionDenied
    if seat >= len(view.seats) or view.seats[seat].user:
        raise Http404
    bot = view.seats[seat]
    context = {"table": table, "index": seat, "seat": bot, "form": BotForm(profile=bot.bot)}
    return render(request, "games/room/bot_dialog.html", context)


@fragment
def name_dialog(request: ClubRequest, table: Table, view: p.TableView) -> HttpResponse:
    return render(request, "games/room/name_dialog.html", {"table": table})


@table_action
def start(request: ClubRequest, table_id: str) -> HttpResponse:
    arrivals.start(visible_table(table_id, request.user), logged_in_player(request))
    return done()


@table_action
def add_bot(request: ClubRequest, table_id: str) -> HttpResponse:
    """One like the last; the first is of the host's own level."""
    view = logs.look(visible_table(table_id, request.user))
    last = next((seat.bot for seat in reversed(view.seats) if not seat.user), None)
    return _command(request, table_id, p.AddBot(bot=last or Profile(level_for(logged_in_player(request)))))


@table_action
def set_bot(request: ClubRequest, table_id: str, seat: int) -> HttpResponse:
    require_valid(form := BotForm(request.POST))
    return _command(request, table_id, p.SetBot(seat=seat, bot=form.profile))


@table_action
def remove(request: ClubRequest, table_id: str, seat: int) -> HttpResponse:
    user_id = chosen_user(request, "person") if "person" in request.POST else None
    return _command(request, table_id, p.Remove(seat=seat, user=user_id))


@table_action
def set_rules(request: ClubRequest, table_id: str) -> HttpResponse:
    require_valid(form := SeatsAndRulesForm(request.POST))
    return _command(request, table_id, p.SetRules(rules=form.rules, size=form.cleaned_data["seats"]))


@table_action
def set_public(request: ClubRequest, table_id: str) -> HttpResponse:
    lobby.set_public(
        visible_table(table_id, request.user), logged_in_player(request), request.POST.get("public") == "True"
    )
    return done()


def _command(request: ClubRequest, table_id: str, command: p.HostCommand) -> HttpResponse:
    seats.command(
        visible_table(table_id, request.user), logged_in_player(request), command, request.POST.get("occupant")
    )
    return done()


def is_host(request: ClubRequest, view: p.TableView) -> bool:
    return view.host_user is not None and view.host_user == request.user.pk


def _why_shut_out(request: ClubRequest, table: Table) -> str | None:
    if isinstance(request.user, User):
        removed = request.user.pk in table.barred
        return _(seats.SENTENCES[p.Denied.REMOVED]) if removed else why_cannot_sit(table, request.user)
    return None if request.club.is_default else _("Only members of %(club)s can take a seat.") % {"club": request.club}


def require_valid(form: forms.Form) -> None:
    if not form.is_valid():
        raise ValidationError([error for errors in form.errors.values() for error in errors])
