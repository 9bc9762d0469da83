from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.models import User
from accounts.search import matching
from clubs.models import Club
from clubs.scope import ClubRequest, club_view
from games.models.ranked import Board
from games.models.standings import ALL_TIME
from games.ranked.skill import SETTLED_AFTER
from games.services.club_rules import ranked_rules
from games.services.ranked.leaderboards import Leaderboard
from games.services.ranked.standings import ACTIVE_FOR
from games.services.standings import reading

PAGE_SIZE = 25
LONGEST_SEARCH = 40
STANDINGS = "standings"  # in its address, where the ranked boards have their kinds


@club_view
@require_safe
def leaderboard(request: ClubRequest, kind: str | None = None) -> HttpResponse:
    """The ratings come first, or the standings where nobody has a rating to show."""
    if kind is None:
        ratings = Board.objects.filter(kind=Board.Kind.RATING).select_related("club").first()
        kind = Board.Kind.RATING if ratings and len(Leaderboard(ratings)) else STANDINGS
    search = " ".join(request.GET.get("q", "").split())[:LONGEST_SEARCH]
    context = {"club": request.club, "kind": kind, "kinds": Board.Kind.choices, "search": search}
    if kind == STANDINGS:
        return render(request, "games/ranked/standings.html", context | _standings(request, search))
    if kind not in Board.Kind.values:
        raise Http404
    return render(request, "games/ranked/leaderboard.html", context | _ranked_board(request, kind, search))


def _standings(request: ClubRequest, search: str) -> dict[str, Any]:
    club, periods = request.club, reading.periods(request.club)
    period = request.GET.get("of") or reading.usual_period(club)
    if period not in periods:
        raise Http404
    everybody = reading.totals(club, period)
    listing = everybody.filter(matching(search, "user__username")) if search else everybody
    page = Paginator(listing, PAGE_SIZE).get_page(request.GET.get("page"))
    on_the_page = listing[(page.number - 1) * PAGE_SIZE : page.number * PAGE_SIZE]
    return {
        "period": period,
        "periods": periods,
        "is_present": period in (reading.this_month(club), ALL_TIME),
        "page": page,
        "rows": reading.rows(everybody, on_the_page, request.user),
    }


def _ranked_board(request: ClubRequest, kind: str, search: str) -> dict[str, Any]:
    # Its present board comes first, and is there before anybody has played on it.
    present = Board(club=request.club, kind=kind, key=_present_key(request.club, kind))
    stored = Board.objects.filter(kind=kind).select_related("club").order_by("-key")
    boards = {board.key: board for board in (present, *stored)}
    board = boards.get(request.GET.get("of", present.key))
    if board is None:
        raise Http404
    context = {
        "board": board,
        "boards": boards.values(),
        "is_present": board.key == present.key,
        "settled_after": SETTLED_AFTER,
        "active_days": ACTIVE_FOR.days,
    }
    return context | (_rows(request, board, search) if board.pk else {})


def _present_key(club: Club, kind: str) -> str:
    if kind == Board.Kind.SEASON:
        return reading.this_month(club)
    return Board.key_of(ranked_rules(club)) if kind in (Board.Kind.FASTEST, Board.Kind.ROUND) else ""


def _rows(request: ClubRequest, board: Board, search: str) -> dict[str, Any]:
    everybody = Leaderboard(board)
    listing: Any = everybody.search(search) if search else everybody
    page = Paginator(listing, PAGE_SIZE).get_page(request.GET.get("page"))
    standings = list(page)
    own = everybody.standing_of(request.user) if isinstance(request.user, User) else None
    if own and own not in standings:
        standings = sorted([own, *standings], key=lambda standing: (standing.order, standing.user_id))
    return {"page": page, "rows": everybody.ranked(standings)}
