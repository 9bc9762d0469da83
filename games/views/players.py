"""A player's page, their matches as CSV, and the club's list of matches."""

from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from accounts import slow_work
from accounts.decorators import limited
from accounts.models import User
from clubs.permissions import is_member
from clubs.scope import ClubRequest, all_clubs, club_view
from games.forms.history import EVERY_CLUB, FilterForm, PageForm
from games.models import Match, Participant
from games.models.ranked import Rating
from games.models.statistics import Career
from games.services.history import matches, spreadsheet
from games.services.history.progress import progress_of
from games.services.ranked import ratings
from games.study.charts import Chart, Series, chart

PAGE_SIZE = 20
CHARTED_MATCHES = 200


@club_view
@require_safe
def history_page(request: ClubRequest) -> HttpResponse:
    form = PageForm(request.GET)
    found = form.older(matches.listed_to(request.user, matches.club_history()))
    return render(request, "games/history/club.html", _page(form, found, request.user.pk))


@club_view
@require_safe
def player_page(request: ClubRequest, user_id: int) -> HttpResponse:
    player, viewer = _known_here(request, user_id), request.user
    form = _filters(request, player)
    with all_clubs():  # The form names the clubs.
        found = matches.listed_to(viewer, form.matches(player))
        page = _page(form, form.older(found), player.pk)
        long_history = Participant.objects.filter(user=player)[spreadsheet.ROWS_A_FILE :].exists()
        page["later_parts"] = spreadsheet.later_parts(found) if long_history else []
    rating = ratings.rating_of(player)
    context: dict[str, Any] = {
        "player": player,
        "career": Career.objects.filter(user=player).first(),
        "rating": rating,
        "rating_chart": rating and _rating_chart(player, rating),
        "dailies": matches.latest_dailies(player, viewer),
    }
    if viewer == player:
        context["progress"] = progress_of(player, form.clubs[EVERY_CLUB])
    if isinstance(viewer, User) and viewer != player:
        context["against"] = matches.head_to_head(viewer, player, request.club)
        context["blocked"] = viewer.blocks.filter(blocked=player).exists()
    return render(request, "games/history/player.html", page | context)


@club_view
@require_safe
@limited("csv", 60, 3600)
@slow_work.files.turn()
def player_csv(request: ClubRequest, user_id: int) -> HttpResponse:
    player = _known_here(request, user_id)
    form = _filters(request, player)
    with all_clubs():  # The form names the clubs.
        found = matches.listed_to(request.user, form.matches(player))
        summaries = matches.summaries(form.older(found)[: spreadsheet.ROWS_A_FILE], player.pk)
    content = spreadsheet.write_csv(summaries, request.build_absolute_uri("/").rstrip("/"))
    headers = {"Content-Disposition": content_disposition_header(True, f"nertz-{player}.csv")}
    return HttpResponse(content, content_type="text/csv; charset=utf-8", headers=headers)


def _known_here(request: ClubRequest, user_id: int) -> User:
    player = get_object_or_404(User, pk=user_id, deleted_at=None)
    if player == request.user or is_member(player, request.club) or Participant.objects.filter(user=player).exists():
        return player
    raise Http404


def _filters(request: ClubRequest, player: User) -> FilterForm:
    """Only the player themselves may look beyond this club."""
    return FilterForm(request.GET, request.club, matches.clubs_of(player) if player == request.user else ())


def _page(form: PageForm, found: QuerySet[Match], user_id: int | None) -> dict[str, Any]:
    summaries = matches.summaries(found[: PAGE_SIZE + 1], user_id)
    older = summaries[PAGE_SIZE - 1].match.pk if len(summaries) > PAGE_SIZE else None
    return {"form": form, "summaries": summaries[:PAGE_SIZE], "older": older}


def _rating_chart(player: User, rating: Rating) -> Chart | None:
    latest = list(ratings.results_of(player).reverse().values_list("mu_before", "mu")[:CHARTED_MATCHES])
    if not latest:
        return None
    values = [latest[-1][0], *(after for _, after in reversed(latest))]
    return chart([Series("", 4, list(enumerate(values, rating.matches - len(latest))), bold=True)])
