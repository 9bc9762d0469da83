"""The table's page, and the ways to a seat at it."""

from django.http import Http404, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import User
from accounts.preferences import preferences_of
from clubs.scope import ClubRequest, club_view
from games import words
from games.live.store import LogGone, StoreUnavailable
from games.models import Match
from games.services import archive, logs, way_back
from games.services.access import is_seated, visible_table
from games.services.history import matches
from games.services.outlook import outlook_for
from games.services.rooms import door, line, next_match
from games.views.actions import player, table_action


@club_view
@require_safe
@never_cache
def table_page(request: ClubRequest, table_id: str) -> HttpResponse:
    table = visible_table(table_id, request.user)
    if logs.is_gone(table):
        archive.log_lost(table)
        if not table.is_running:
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
        "wording_url": request.club.url("table_wording", table.id),
        "csrf": get_token(request),
    }
    return render(request, "games/table.html", {"table": table, "config": config})


@club_view
@require_safe
@never_cache
def table_wording(request: ClubRequest, table_id: str) -> HttpResponse:
    """The rules in the reader's language. The socket has them in English for everybody."""
    table = visible_table(table_id, request.user)
    try:
        view = logs.look(table)
    except (LogGone, StoreUnavailable):
        raise Http404 from None
    return JsonResponse({"rules_name": gettext(view.rules_name), "rules_text": words.table_rules_text(view)})


@club_view
@require_safe
def table_result(request: ClubRequest, table_id: str) -> HttpResponse:
    """What is offered under the final scores."""
    table = visible_table(table_id, request.user)
    match = Match.objects.filter(table=table).exclude(finished_at=None).first()
    room = door.room_shown(table, request.user, request.session)
    following = next_match.table_after(table, request.user, let_in=room is not None)
    context = {
        "table": table,
        "match": match,
        "summary": match and matches.summary_of(match, request.user.pk),
        "seated": is_seated(table, request.user),
        "room": room,
        "may_play_again": next_match.may_play_again(table, request.user),
        "following": following,
        "follows": following and next_match.is_expected_at(following, request.user),
    }
    return render(request, table.kind.result_template, context)


@club_view
@require_safe
@never_cache
def table_outlook(request: ClubRequest, table_id: str, template: str) -> HttpResponse:
    """What leaving would do now, or what it means for this player that somebody else is gone."""
    table = visible_table(table_id, request.user)
    try:
        outlook = outlook_for(table, request.user) if isinstance(request.user, User) else None
    except (LogGone, StoreUnavailable):  # The table's socket tells the player.
        outlook = None
    return render(request, f"games/outlook/{template}.html", {"table": table, "outlook": outlook})


@table_action
def sit(request: ClubRequest, table_id: str) -> HttpResponse:
    table = visible_table(table_id, request.user)
    line.sit(table, player(request, table))
    return redirect(table.url)
