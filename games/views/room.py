"""The waiting room, and the seats between rounds: fragments of the table's page, and the host's commands."""

from collections.abc import Callable
from functools import partial, wraps
from io import BytesIO
from typing import Any

import segno
from django import forms
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import User
from clubs.permissions import why_cannot_play
from clubs.scope import ClubRequest, club_view
from games.bots.profile import Profile
from games.forms.bots import BotForm
from games.forms.tables import SeatsAndRulesForm
from games.live import decide
from games.live import protocol as p
from games.live import table as live
from games.live.store import LogGone, StoreUnavailable
from games.models import Kind, Table
from games.services import lobby, tables
from games.services.access import SHUT, visible_table, why_cannot_sit
from games.views.actions import done, raise_for, table_action


def fragment(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponseBase]:
    """A part of a hosted table's page. The view gets the table, and the public view of it."""

    @club_view
    @require_safe
    @never_cache
    @wraps(view)
    def look(request: ClubRequest, table_id: str, **kwargs: Any) -> HttpResponse:
        table = visible_table(table_id, request.user)
        if table.kind != Kind.CASUAL:
            raise Http404
        try:
            return view(request, table, tables.look(table), **kwargs)
        except (LogGone, StoreUnavailable):
            return HttpResponse(status=204)  # the table's socket tells the player

    return look


@fragment
def seats(request: ClubRequest, table: Table, view: p.TableView, template: str) -> HttpResponse:
    user = request.user
    seated = bool(user.pk) and any(seat.user == user.pk for seat in view.seats)
    bots = [(index, seat) for index, seat in enumerate(view.seats) if not seat.user and not seat.successor]
    context = {
        "table": table,
        "view": view,
        "host": None if view.host is None else view.seats[view.host],
        "hosting": _is_host(request, view),
        "seated": seated,
        "queued": bool(user.pk) and any(seat.successor == str(user) for seat in view.seats),
        "free": view.size - len(view.seats),
        "bots": bots,
        "shut_out": not seated and _why_shut_out(request, table),
    }
    return render(request, f"games/room/{template}.html", context)


@fragment
def rules_dialog(request: ClubRequest, table: Table, view: p.TableView) -> HttpResponse:
    if not _is_host(request, view):
        raise PermissionDenied
    form = SeatsAndRulesForm(rules=view.rules, initial={"seats": view.size})
    return render(request, "games/room/rules_dialog.html", {"table": table, "form": form})


@fragment
def bot_dialog(request: ClubRequest, table: Table, view: p.TableView, seat: int) -> HttpResponse:
    if not _is_host(request, view):
        raise PermissionDenied
    if seat >= len(view.seats) or view.seats[seat].user:
        raise Http404
    bot = view.seats[seat]
    context = {"table": table, "index": seat, "seat": bot, "form": BotForm(profile=bot.bot)}
    return render(request, "games/room/bot_dialog.html", context)


@fragment
def name_dialog(request: ClubRequest, table: Table, view: p.TableView) -> HttpResponse:
    return render(request, "games/room/name_dialog.html", {"table": table})


@club_view
@require_safe
def qr_code(request: ClubRequest, table_id: str) -> HttpResponse:
    link, image = request.build_absolute_uri(visible_table(table_id, request.user).url), BytesIO()
    segno.make_qr(link).save(image, kind="svg", light="#fff", omitsize=True)
    return HttpResponse(image.getvalue(), content_type="image/svg+xml")


@table_action
def start(request: ClubRequest, table_id: str) -> HttpResponse:
    return _command(request, table_id, p.Start())


@table_action
def add_bot(request: ClubRequest, table_id: str) -> HttpResponse:
    """One like the last; the first is of the host's own level."""
    seats = tables.look(visible_table(table_id, request.user)).seats
    last = next((seat.bot for seat in reversed(seats) if not seat.user), None)
    return _command(request, table_id, p.AddBot(bot=last or Profile(tables.person_of(_player(request)).level)))


@table_action
def set_bot(request: ClubRequest, table_id: str, seat: int) -> HttpResponse:
    _check(form := BotForm(request.POST))
    return _command(request, table_id, p.SetBot(seat=seat, bot=form.profile))


@table_action
def remove(request: ClubRequest, table_id: str, seat: int) -> HttpResponse:
    return _command(request, table_id, p.Remove(seat=seat))


@table_action
def set_rules(request: ClubRequest, table_id: str) -> HttpResponse:
    _check(form := SeatsAndRulesForm(request.POST))
    return _command(request, table_id, p.SetRules(rules=form.rules, size=form.cleaned_data["seats"]))


@table_action
def set_public(request: ClubRequest, table_id: str) -> HttpResponse:
    table = visible_table(table_id, request.user)
    if table.kind != Kind.CASUAL:
        raise_for(p.Denied.NOT_AT_THIS_TABLE)
    if not _is_host(request, tables.look(table)):
        raise_for(p.Denied.NOT_HOST)
    lobby.set_public(table, _player(request), request.POST.get("public") == "True")
    return done()


def _command(request: ClubRequest, table_id: str, command: p.HostCommand) -> HttpResponse:
    table = visible_table(table_id, request.user)
    proposal = partial(decide.host_command, user=_player(request).pk, command=command)
    occupant = request.POST.get("occupant")

    def if_still_there(state: live.Table, at: int) -> decide.Decision:
        """Seats close up when somebody leaves, so a number alone could hit the wrong player."""
        decision = proposal(state, at)
        if isinstance(decision, str) or not isinstance(command, p.SetBot | p.Remove):
            return decision
        return decision if state.seats[command.seat].name == occupant else p.Denied.NO_SUCH_SEAT

    raise_for(tables.submit(table, if_still_there))
    return done()


def _player(request: ClubRequest) -> User:
    """Unlike the buttons that give a seat, a host's command never makes a guest."""
    if not isinstance(request.user, User):
        raise ValidationError("You are no longer logged in. Please reload the page.")
    if reason := why_cannot_play(request.user, request.club):
        raise ValidationError(reason)
    return request.user


def _is_host(request: ClubRequest, view: p.TableView) -> bool:
    return view.host is not None and view.seats[view.host].user == request.user.pk


def _why_shut_out(request: ClubRequest, table: Table) -> str | None:
    if isinstance(request.user, User):
        return SHUT if request.user.pk in table.barred else why_cannot_sit(table, request.user)
    return None if request.club.is_default else f"Only members play at {request.club}."


def _check(form: forms.Form) -> None:
    if not form.is_valid():
        raise ValidationError([error for errors in form.errors.values() for error in errors])
