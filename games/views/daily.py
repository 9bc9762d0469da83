from datetime import date

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import User
from clubs.scope import ClubRequest, club_view
from games.models.challenges import Challenge
from games.services.challenges import daily
from games.views.actions import table_action
from games.views.challenges import page_context, to_table

DAYS_A_PAGE = 30


@club_view
@require_safe
@never_cache
def daily_page(request: ClubRequest, day: date | None = None) -> HttpResponse:
    challenge = get_object_or_404(Challenge, day=day) if day else daily.today(request.club)
    context = page_context(request, challenge) | {"link": request.build_absolute_uri(request.club.url("daily"))}
    if isinstance(request.user, User) and challenge.day:
        context["streak"] = daily.streak_of(request.user, challenge.day)
    return render(request, "games/challenges/daily.html", context)


@club_view
@require_safe
def daily_archive(request: ClubRequest) -> HttpResponse:
    days = daily.past_days(request.club, request.user if isinstance(request.user, User) else None)
    page = Paginator(days.defer("deals"), DAYS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "games/challenges/past_days.html", {"club": request.club, "page": page})


@table_action
def play_daily(request: ClubRequest) -> HttpResponse:
    """Today's, even from a page that was opened yesterday."""
    return to_table(request, daily.today(request.club))
