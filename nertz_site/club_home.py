"""The home page of every club but the default one."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from clubs.models import JoinRequest, Membership
from clubs.permissions import can_moderate
from clubs.scope import ClubRequest, club_view
from events.services.access import title_for
from events.services.finding import next_event_in
from games.services import lobby, online
from games.services.club_rules import default_rules
from games.services.history import matches
from games.services.lobby_list import may_play
from games.services.standings import reading as standings
from social.services.presence import here_for

RESULTS = 5
LEADERS = 5
TABLES = 4
PEOPLE = 12


def page(request: ClubRequest) -> HttpResponse:
    club, viewer = request.club, request.user
    staff = can_moderate(viewer, club) and not club.closed
    coming = next_event_in(club)
    period = standings.usual_period(club)
    everybody = standings.totals(club, period)
    context = {
        "staff": staff,
        "waiting": staff and JoinRequest.objects.count(),
        "size": Membership.objects.count(),
        "house_rules": default_rules(club),
        "coming": coming,
        "event_title": coming and title_for(coming.event, viewer),
        "summaries": matches.summaries(matches.listed_to(viewer, matches.club_history())[:RESULTS], viewer.pk),
        "period": period,
        "rows": standings.rows(everybody, everybody[:LEADERS], viewer),
    }
    return render(request, "site/club_home.html", context | _right_now(request))


@club_view
@require_safe
@never_cache
def right_now(request: ClubRequest) -> HttpResponse:
    """The part of the page that keeps itself up to date."""
    if request.club.is_default:
        raise Http404
    return render(request, "site/club_home/right_now.html", _right_now(request))


def _right_now(request: ClubRequest) -> dict[str, Any]:
    club, viewer = request.club, request.user
    tables = list(lobby.listing(viewer)[: TABLES + 1])
    members_here = here_for(viewer, club).filter(pk__in=Membership.objects.values("user"))
    return {
        "club": club,
        "may_play": may_play(viewer, club),
        "online": max(online.count(club), 1),  # the viewer's own socket may not be open yet
        "people": members_here.order_by("name_key")[:PEOPLE],
        "tables": [(table, lobby.offer(table, viewer)) for table in tables[:TABLES]],
        "more_tables": len(tables) > TABLES,
    }
