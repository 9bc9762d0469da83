from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from accounts.models import User
from clubs.models import Club
from clubs.scope import ClubRequest, club_view
from games.models.ranked import Board
from games.ranked.skill import SETTLED_AFTER
from games.services.club_rules import ranked_rules
from games.services.ranked.leaderboards import Leaderboard
from games.services.ranked.standings import ACTIVE_FOR

PAGE_SIZE = 25
LONGEST_SEARCH = 40


@club_view
@require_safe
def leaderboard(request: ClubRequest, kind: str = Board.Kind.RATING) -> HttpResponse:
    if kind not in Board.Kind.values:
        raise Http404
    # Its present board comes first, and is there before anybody has played on it.
    present = Board(club=request.club, kind=kind, key=_present_key(request.club, kind))
    stored = Board.objects.filter(kind=kind).select_related("club").order_by("-key")
    boards = {board.key: board for board in (present, *stored)}
    board = boards.get(request.GET.get("of", present.key))
    if board is None:
        raise Http404
    search = " ".join(request.GET.get("q", "").split())[:LONGEST_SEARCH]
    context = {
        "club": request.club,
        "board": board,
        "boards": boards.values(),
        "is_present": board.key == present.key,
        "kinds": Board.Kind.choices,
        "search": search,
        "settled_after": SETTLED_AFTER,
        "active_days": ACTIVE_FOR.days,
    }
    rows = _rows(request, board, search) if board.pk else {}
    return render(request, "games/ranked/leaderboard.html", context | rows)


def _present_key(club: Club, kind: str) -> str:
    if kind == Board.Kind.SEASON:
        return f"{timezone.localtime(timezone=club.zone):%Y-%m}"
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
