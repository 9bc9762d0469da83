"""What every button that opens or joins a table has in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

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
    """A POST in a club. A ValidationError sends the visitor back where they were, with its message."""

    @club_view
    @require_POST
    @wraps(view)
    def action(request: ClubRequest, **kwargs: Any) -> HttpResponseBase:
        try:
            return view(request, **kwargs)
        except ValidationError as error:
            messages.error(request, " ".join(error.messages))
        except LogGone:
            messages.error(request, "That table has closed.")
        except StoreUnavailable:
            messages.error(request, UNAVAILABLE)
        back = request.headers.get("Referer", "")
        is_ours = url_has_allowed_host_and_scheme(back, request.get_host())
        return redirect(back if is_ours else request.club.url("home"))

    return action


def player(request: ClubRequest) -> User:
    """The visitor, made a guest if need be, provided that they may play in this club."""
    user = ensure_user(request, request.POST.get("name", ""))
    if reason := why_cannot_play(user, request.club):
        raise ValidationError(reason)
    return user


def raise_for(refusal: Refusal | None) -> None:
    if refusal:
        raise ValidationError(SENTENCES.get(refusal, UNAVAILABLE))
