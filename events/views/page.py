"""An event's page: the board that everybody shares, and the panel that is each reader's own."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render

from accounts.models import User
from clubs.models import Joining
from clubs.permissions import is_member, why_misnamed
from clubs.scope import ClubRequest
from events.board import board_for_page
from events.models import Entry, Event
from events.services import access, names
from events.services.finding import call_for
from events.services.overview import overview
from events.services.plan import USUAL_ENTRANTS, estimate, plan_of
from events.situation import situation_of
from events.views.common import about, event_view
from games.services import inbox


@event_view
def event_page(request: ClubRequest, event: Event) -> HttpResponse:
    user = request.user
    if isinstance(user, User):
        inbox.mark_read(user, path=event.url)
    entrants = event.entries.filter(state=Entry.State.ENTERED).count()
    expected = min(max(entrants, USUAL_ENTRANTS), event.max_entrants)
    description = access.description_for(event, user)
    context = _with_board(request, event) | _own_context(request, event)
    shows_typed_text = description or context["title"] == event.title or event.entries.exclude(name="").exists()
    context |= {
        "description": description,
        "estimate": estimate(plan_of(event), expected),
        "expected": expected,
        "may_organize": access.may_organize(event, user),
        "may_report": event.author_id not in (None, user.pk) and shows_typed_text,
    }
    return render(request, "events/page.html", context)


@event_view
def own_panel(request: ClubRequest, event: Event) -> HttpResponse:
    return render(request, "events/own/panel.html", _own_context(request, event))


@event_view
def wall(request: ClubRequest, event: Event) -> HttpResponse:
    return render(request, "events/wall.html", _with_board(request, event))


@event_view
def stage_page(request: ClubRequest, event: Event, number: int) -> HttpResponse:
    stage = next((row for row in overview(event).stages if row.stage.number == number), None)
    if stage is None:
        raise Http404
    return render(request, "events/stage.html", about(request, event) | {"stage": stage})


def _with_board(request: ClubRequest, event: Event) -> dict[str, Any]:
    return about(request, event) | {
        "board": board_for_page(event),
        "news_socket": f"{request.club.url('home')}ws/events/{event.id}/",
    }


def _own_context(request: ClubRequest, event: Event) -> dict[str, Any]:
    """Only what this reader's situation calls for is looked up, since a whole field may ask at once."""
    user, club = request.user, request.club
    own = situation_of(event, user)
    context: dict[str, Any] = {"club": club, "event": event, "own": own, "entry": own.entry}
    if isinstance(user, User):
        context["call"] = call_for(user)
        if event.pairs_allowed and not event.is_over:
            context["invitations"] = event.entries.filter(invited=user).select_related("user")
    if event.is_over:
        context["following"] = Event.objects.filter(previous=event).select_related("club").first()
    elif own.entry and own.entry.state == Entry.State.RESERVE:
        context["reserve_place"] = event.entries.filter(state=Entry.State.RESERVE, pk__lte=own.entry.pk).count()
    elif not (own.entry and own.entry.is_playing):
        context |= _way_in(request, event)
    elif isinstance(user, User):
        context["misnamed"] = why_misnamed(user, club)
    return context


def _way_in(request: ClubRequest, event: Event) -> dict[str, Any]:
    user, club = request.user, request.club
    has_account = isinstance(user, User) and not user.is_guest
    if not (club.is_default or is_member(user, club)):
        obstacle = access.why_no_room(event, None)
        return {
            "obstacle": obstacle,
            "outsider": True,
            "needs_account": not (has_account or obstacle) and club.listed and club.joining != Joining.INVITE,
            "joins_at_once": has_account and club.listed and club.joining == Joining.OPEN,
        }
    return {
        "obstacle": access.why_cannot_enter(event, user),
        "needs_account": not (has_account or event.guests_allowed) and access.takes_entries(event),
        "needs_name": not isinstance(user, User) or (user.is_guest and names.is_taken(event, user.username, user)),
        "is_full": event.state == Event.State.UPCOMING and access.is_full(event),
    }
