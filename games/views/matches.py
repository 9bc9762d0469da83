from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from clubs.scope import ClubRequest, club_view
from games.engine.record import write_record
from games.models import Match


@club_view
@require_safe
def match_page(request: ClubRequest, table_id: str) -> HttpResponse:
    match = get_object_or_404(Match, table=table_id)
    context = {"match": match, "players": match.players.select_related("user"), "rounds": match.rounds.defer("play")}
    return render(request, "games/match.html", context)


@club_view
@require_safe
def match_record(request: ClubRequest, table_id: str) -> HttpResponse:
    match = get_object_or_404(Match, table=table_id)
    headers = {"Content-Disposition": content_disposition_header(True, f"nertz-{match.table_id}.json")}
    return HttpResponse(write_record(match.record()), content_type="application/json", headers=headers)
