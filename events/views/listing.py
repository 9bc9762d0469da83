"""A club's events: those under way, those coming up, and the past ones."""

from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.models import User
from clubs.permissions import can_moderate, sees_club_text
from clubs.scope import ClubRequest, club_view
from events.models import Entry, Event
from events.services.access import entries_of
from events.services.finding import coming_events, past_events

PAST_A_PAGE = 18


@club_view
@require_safe
def event_list(request: ClubRequest) -> HttpResponse:
    club, user = request.club, request.user
    winners = Prefetch("entries", Entry.objects.filter(place=1).select_related("user", "partner"), to_attr="winners")
    page = Paginator(past_events().prefetch_related(winners), PAST_A_PAGE).get_page(request.GET.get("page"))
    coming = list(coming_events()) if page.number == 1 else []
    own = entries_of(user).filter(event__in=coming, state=Entry.State.ENTERED) if isinstance(user, User) else []
    context = {
        "club": club,
        "running": [event for event in coming if event.state == Event.State.RUNNING],
        "upcoming": [event for event in coming if event.state == Event.State.UPCOMING],
        "page": page,
        "entered": {entry.event_id for entry in own},
        "shows_titles": sees_club_text(user, club),
        "may_create": not club.closed and can_moderate(user, club),
    }
    return render(request, "events/list.html", context)
