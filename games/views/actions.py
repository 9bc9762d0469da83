"""What every button that opens or joins a table has in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from accounts.guests import ensure_user
from accounts.models import User
from clubs.permissions import why_cannot_play
from clubs.scope import ClubRequest, club_view
from games.live.protocol import Denied, Refusal
from games.live.store import LogGone, StoreUnavailable

SENTENCES: dict[Refusal, str] = {
    Denied.TABLE_FULL: "Every seat at this table is taken. You can stay and watch.",
    Denied.REMOVED: "You were removed from this table, so you can only watch it.",
    Denied.NOT_HOST: "Only the table’s host can do that.",
    Denied.NOT_NOW: "It is too late for that: the table has moved on.",
    Denied.NOT_AT_THIS_TABLE: "This kind of table does not allow that.",
    Denied.NOT_SEATED: "You have no seat at this table.",
    Denied.NO_SUCH_SEAT: "That seat has changed. Please look again.",
    Denied.TOO_FEW_PLAYERS: "A match needs two players. Invite a friend, or add a bot.",
    Denied.TOO_MANY_PLAYERS: "More players are seated than that. Remove somebody first.",
}
UNAVAILABLE = "The tables cannot be reached just now. Please try again in a moment."


def table_action(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """A POST in a club. A refusal sends the visitor back with its message; htmx gets it in place, and loses nothing."""

    @club_view
    @require_POST
    @wraps(view)
    def action(request: ClubRequest, **kwargs: Any) -> HttpResponseBase:
        htmx, visitor = "HX-Request" in request.headers, request.user.pk
        try:
            response = view(request, **kwargs)
            moves_on = htmx and isinstance(response, HttpResponseRedirect)
            return HttpResponseClientRedirect(response["Location"]) if moves_on else response
        except ValidationError as error:
            problem = " ".join(error.messages)
        except LogGone:
            problem = "That table has closed."
        except StoreUnavailable:
            problem = UNAVAILABLE
        # A visitor who has just become a guest needs the page anew: its CSRF token and its socket are out of date.
        if htmx and request.user.pk == visitor:
            return render(request, "games/room/notice.html", {"problem": problem})
        messages.error(request, problem)
        if htmx:
            return HttpResponseClientRefresh()
        return go_back(request)

    return action


def go_back(request: ClubRequest) -> HttpResponse:
    """To the page that had the button."""
    back = request.headers.get("Referer", "")
    return redirect(back if url_has_allowed_host_and_scheme(back, request.get_host()) else request.club.url("home"))


def player(request: ClubRequest) -> User:
    """The visitor, made a guest if need be, provided that they may play in this club."""
    user = ensure_user(request, request.POST.get("name", ""))
    if reason := why_cannot_play(user, request.club):
        raise ValidationError(reason)
    return user


def raise_for(refusal: Refusal | None) -> None:
    if refusal:
        raise ValidationError(SENTENCES.get(refusal, UNAVAILABLE))


def done() -> HttpResponse:
    """For htmx: clears the last refusal, and lets the page close the dialog or empty the box that was sent."""
    return HttpResponse(headers={"HX-Trigger": "nertz:done"})
