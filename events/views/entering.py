"""Entering an event, alone or with a partner, and leaving it."""

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.search import player_named
from clubs import joining
from clubs.permissions import is_member
from clubs.scope import ClubRequest
from events.forms import chosen_entry
from events.models import Event
from events.services import entries, free_play, names, pairs
from events.services.access import why_cannot_enter
from events.views.common import event_action, unknown_button
from games.views.actions import logged_in_player, player


@event_action
def enter(request: ClubRequest, event: Event) -> HttpResponse:
    user, club = request.user, request.club
    if not isinstance(user, User):  # Nobody is made a guest only to be refused.
        if not club.is_default:
            raise ValidationError(_("Only members of the club can enter. Join it first."), "not_a_member")
        if reason := why_cannot_enter(event, user):
            raise ValidationError(reason, "cannot_enter")
    elif "join" in request.POST and not is_member(user, club):
        joining.join(club, user, request.POST.get("pin", ""))
    names.require_free(event, request.POST.get("name", ""), user)  # before anybody is given it
    entries.enter(event, player(request))
    return redirect(event.url)


@event_action
def withdraw(request: ClubRequest, event: Event) -> HttpResponse:
    entries.withdraw(event, logged_in_player(request))
    return redirect(event.url)


@event_action
def partner(request: ClubRequest, event: Event) -> HttpResponse:
    actor = logged_in_player(request)
    match request.POST.get("do"):
        case "invite":
            pairs.invite(event, actor, player_named(request.POST.get("partner", "")[:100].replace("\0", "")))
        case "accept":
            pairs.accept(chosen_entry(event, request.POST.get("entry")), actor)
        case "decline":
            pairs.decline(chosen_entry(event, request.POST.get("entry")), actor)
        case _:
            raise unknown_button()
    return redirect(event.url)


@event_action
def join_free_play(request: ClubRequest, event: Event) -> HttpResponse:
    return redirect(free_play.join(event, logged_in_player(request)).url)
