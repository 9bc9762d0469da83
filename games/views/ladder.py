from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts.models import User
from clubs.scope import ClubRequest, club_view
from games.bots.levels import LEVELS
from games.services import ladder
from games.views.actions import player, table_action

PAGE_SIZE = 20


@club_view
@require_safe
def ladder_page(request: ClubRequest) -> HttpResponse:
    user = request.user if isinstance(request.user, User) else None
    climb = ladder.climb_of(user) if user else None
    page = Paginator(ladder.board(request.club), PAGE_SIZE).get_page(request.GET.get("page"))
    rung = ladder.next_rung(user) if user else 1
    seat = ladder.running_seat(user) if user else None
    featured = ladder.rung_of(seat.table) if seat else rung
    context = {
        "club": request.club,
        "levels": LEVELS,
        "rules": ladder.RULES,
        "climb": climb,
        "beaten": climb.beaten if climb else set(),
        "highest_open": ladder.highest_open(climb, rung),
        "skips_ahead": rung > (climb.level if climb else 0) + 1,
        "rung": rung,
        "seat": seat,
        "featured": featured,
        "opponent": LEVELS[featured],
        "page": page,
        "rank_elsewhere": ladder.rank_of(climb) if climb and climb not in page else None,
    }
    return render(request, "games/ladder/page.html", context)


@table_action
def play_rung(request: ClubRequest, level: int) -> HttpResponse:
    return redirect(ladder.play_rung(request.club, player(request), level).url)
