"""A challenge's page and its buttons."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Count, F, Prefetch, Q
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from msgspec.structs import asdict

from accounts.models import User
from clubs.scope import ClubRequest, club_view
from games.models.challenges import Challenge, Entrant
from games.services import inbox
from games.services.access import visible_table
from games.services.challenges import attempts, making, results
from games.services.challenges.access import entrant_of, listed_for, may_see, why_cannot_enter
from games.views.actions import player, table_action

PAGE = 50
WAITING_SHOWN = 40


@club_view
@require_safe
def challenge_list(request: ClubRequest) -> HttpResponse:
    own = Prefetch("entrants", Entrant.objects.filter(user=request.user.pk or 0).defer("played"), to_attr="own")
    done = Count("entrants", filter=Q(entrants__finished=True, entrants__rounds_played__gt=0))
    listed = listed_for(request.user).annotate(done=done).select_related("creator", "club").prefetch_related(own)
    ordered = listed.defer("deals").order_by(F("closed_at").desc(nulls_first=True), "closes_at")
    page = Paginator(ordered, 20).get_page(request.GET.get("page"))
    return render(request, "games/challenges/list.html", {"club": request.club, "page": page})


@club_view
@require_safe
@never_cache
def challenge_page(request: ClubRequest, challenge_id: str) -> HttpResponse:
    try:
        challenge = visible_challenge(request, challenge_id)
    except Http404:
        if request.user.is_authenticated:
            raise
        return redirect_to_login(request.get_full_path())  # They may have come from an e-mail.
    if challenge.day:
        return redirect(challenge.url)
    context = page_context(request, challenge)
    if isinstance(user := request.user, User):
        inbox.mark_read(user, path=challenge.url)
        context["may_end"] = results.may_end(challenge, user)
    context["return_match"] = Challenge.objects.filter(previous=challenge).exists()
    return render(request, "games/challenges/page.html", context)


def page_context(request: ClubRequest, challenge: Challenge) -> dict[str, Any]:
    user = request.user
    entrant = entrant_of(challenge, user)
    return {
        "club": request.club,
        "challenge": challenge,
        "link": request.build_absolute_uri(challenge.url),
        "entrant": entrant,
        "standing": entrant and results.standing_of(entrant),
        "obstacle": why_cannot_enter(challenge, user) if isinstance(user, User) else None,
        "page": Paginator(results.standings(challenge), PAGE).get_page(request.GET.get("page")),
        "waiting": [] if challenge.day else results.without_result(challenge)[:WAITING_SHOWN],
    }


def visible_challenge(request: ClubRequest, challenge_id: str) -> Challenge:
    challenge = get_object_or_404(Challenge.objects.select_related("club", "creator"), id=challenge_id.lower())
    if not may_see(challenge, request.user):
        raise Http404
    return challenge


@table_action
def play(request: ClubRequest, challenge_id: str) -> HttpResponse:
    return to_table(request, visible_challenge(request, challenge_id))


def to_table(request: ClubRequest, challenge: Challenge) -> HttpResponse:
    entrant = attempts.enter(challenge, player(request))
    assert entrant.table
    if entrant.finished:
        messages.info(request, _("You’ve already used your one try."))
        return redirect(challenge.url)
    return redirect(entrant.table.url)


@table_action
def decline(request: ClubRequest, challenge_id: str) -> HttpResponse:
    challenge = visible_challenge(request, challenge_id)
    if isinstance(request.user, User):
        results.decline(challenge, request.user)
    return redirect(request.club.url("challenges"))


@table_action
def end(request: ClubRequest, challenge_id: str) -> HttpResponse:
    challenge = visible_challenge(request, challenge_id)
    results.end_early(challenge, player(request))
    return redirect(challenge.url)


@table_action
def return_match(request: ClubRequest, challenge_id: str) -> HttpResponse:
    successor = making.return_match(visible_challenge(request, challenge_id), player(request))
    if not may_see(successor, request.user):
        raise ValidationError(_("The rematch is not open to you. You can create your own challenge."), "no_rematch")
    return redirect(successor.url)


@club_view
@require_safe
@never_cache
def ghosts(request: ClubRequest, table_id: str) -> HttpResponse:
    """For each round, how the entrants before went."""
    table = visible_table(table_id, request.user)
    entrant = get_object_or_404(Entrant.objects.select_related("challenge__club", "user"), table=table)
    rounds = [
        [{"name": name, **asdict(ghost)} for name, ghost in attempts.ghosts_for(entrant, number)]
        for number in range(1, entrant.challenge.rounds + 1)
    ]
    return JsonResponse({"rounds": rounds})
