"""What every button that opens or joins a table has in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh, reswap, retarget

from accounts import once
from accounts.guests import ensure_user
from accounts.models import User
from accounts.refusals import refuse_in_place
from clubs.scope import ClubRequest, club_view
from games.live.protocol import Denied
from games.live.store import LogGone, StoreUnavailable
from games.models import Table
from games.services import table_names
from games.services.seats import UNAVAILABLE


def table_action(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """A POST in a club. A refusal sends the visitor back with its message; htmx gets it in place, and loses nothing."""

    @club_view
    @require_POST
    @wraps(view)
    def action(request: ClubRequest, **kwargs: Any) -> HttpResponseBase:
        htmx, visitor = request.htmx, request.user.pk
        try:
            response = view(request, **kwargs)
            moves_on = htmx and isinstance(response, HttpResponseRedirect)
            return HttpResponseClientRedirect(response["Location"]) if moves_on else response
        except ValidationError as error:
            problem = " ".join(error.messages)
            if htmx and getattr(error, "code", None) == Denied.NAME_TAKEN and "name" not in request.POST:
                return _ask_for_another_name(request, problem)
        except LogGone:
            problem = _("That table has closed.")
        except StoreUnavailable:
            problem = str(UNAVAILABLE)
        # A visitor who has just become a guest needs the page anew: its CSRF token and its socket are out of date.
        if htmx and request.user.pk == visitor:
            return render(request, "games/room/notice.html", {"problem": problem})
        if request.user.pk == visitor and (page := refuse_in_place(request, problem, "name")):
            return page
        messages.error(request, problem)
        if htmx:
            return HttpResponseClientRefresh()
        return go_back(request)

    return action


def _ask_for_another_name(request: ClubRequest, problem: str) -> HttpResponse:
    """A dialog that presses the same button again, with a name."""
    fields = {name: value for name, value in request.POST.items() if name not in ("csrfmiddlewaretoken", once.FIELD)}
    dialog = render(request, "games/room/another_name_dialog.html", {"problem": problem, "fields": fields})
    return reswap(retarget(dialog, "body"), "beforeend")


def go_back(request: ClubRequest) -> HttpResponse:
    """To the page that had the button."""
    back = request.headers.get("Referer", "")
    return redirect(back if url_has_allowed_host_and_scheme(back, request.get_host()) else request.club.url("home"))


def player(request: ClubRequest, table: Table | None = None) -> User:
    """The visitor, made a guest if need be. What they may do is for each service to say.

    A name that is taken at the table which they are coming to is refused before anybody is given it.
    """
    name = request.POST.get("name", "")
    if table and table.is_running and name and getattr(request.user, "is_guest", True):
        table_names.require_free(table, name, request.user.pk)
    return ensure_user(request, name)


def logged_in_player(request: ClubRequest) -> User:
    """Unlike the buttons that give a seat, a host's command never makes a guest."""
    if not isinstance(request.user, User):
        raise ValidationError(_("You are no longer logged in. Please reload the page."))
    return request.user


def chosen_user(request: ClubRequest, name: str) -> int:
    """The id that the form sent under this name."""
    try:
        user_id: int = forms.IntegerField(min_value=1, max_value=2**31 - 1).clean(request.POST.get(name))
    except ValidationError:
        raise ValidationError(_("Choose a player."), code="nobody_chosen") from None
    return user_id


def done() -> HttpResponse:
    """For htmx: clears the last refusal, and lets the page close the dialog or empty the box that was sent."""
    return HttpResponse(headers={"HX-Trigger": "nertz:done"})
