"""A player's past, and what a moderator decides about them."""

from contextlib import nullcontext
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.models import FormerName, User
from accounts.search import matching
from accounts.text import name_key
from clubs.forms import SearchForm
from clubs.models import Membership, Sanction
from clubs.permissions import role_of
from clubs.scope import ClubRequest, all_clubs
from clubs.views.common import page_of
from games import kinds
from games.models import TableSeat
from moderation import powers
from moderation.forms import SanctionForm
from moderation.models import Case
from moderation.services import reports, sanctions
from moderation.services.reasons import REASON_LENGTH
from moderation.views.common import known_player, mod_action, mod_page, number, reason, within_limit

PAST_SHOWN = 20


@mod_page
def player_list(request: ClubRequest, actor: User) -> HttpResponse:
    if query := SearchForm(request.GET).text:
        named = matching(query, "username")
        if powers.is_administrator(actor) and (key := name_key(query)):
            named |= Q(pk__in=FormerName.objects.filter(key__contains=key).values("user"))
        found = User.objects.filter(named, deleted_at=None).order_by("name_key", "is_guest", "-pk")
        if not request.club.is_default:
            places = [Q(pk__in=model.objects.values("user")) for model in (Membership, TableSeat, Sanction)]
            found = found.filter(Q(*places, _connector=Q.OR))
        return render(request, "moderation/players.html", {"query": query, "page": page_of(request, found)})
    held = Sanction.objects.filter(Sanction.still_in_force(), kind__in=Sanction.LASTING)
    page = page_of(request, held.select_related("club", "user", "by", "appeal"))
    return render(request, "moderation/players.html", {"page": page})


@mod_page
def player_page(request: ClubRequest, actor: User, user_id: int) -> HttpResponse:
    player = known_player(request.club, user_id, actor)
    form, done = decision(request, actor, player)
    if done:
        return redirect(request.path)
    return render(request, "moderation/player.html", past(request, actor, player) | {"form": form})


def past(request: ClubRequest, actor: User, player: User) -> dict[str, Any]:
    """In this club. Only an administrator sees what happened elsewhere."""
    club = request.club
    with all_clubs() if powers.is_administrator(actor) else nullcontext():
        held = list(Sanction.objects.filter(user=player).select_related("club", "user", "by", "appeal")[:PAST_SHOWN])
        cases = list(powers.cases_for(actor).filter(subject=player).select_related("club").order_by("-id")[:PAST_SHOWN])
    seats = (
        TableSeat.objects.filter(user=player)
        .filter(table__kind_name__in=kinds.names(lambda kind: kind.leads_back))
        .select_related("table")
    )
    return {
        "player": player,
        "role": role_of(player, club),
        "sanctions": held,
        "cases": cases,
        "tables": [seat.table for seat in seats.order_by("-table__created_at")[:5]],
        "kinds": set() if player.is_deleted else powers.sanctions_open_to(actor, player, club),
        "may_write": powers.may_write_to(actor, player, club),
    }


def decision(request: ClubRequest, actor: User, player: User, case: Case | None = None) -> tuple[SanctionForm, bool]:
    """The sanction form, and whether it was sent and carried out."""
    initial = {"site_wide": "site_wide" in request.GET} | (draft_for(request, case) if case else {})
    form = SanctionForm(request.POST if request.method == "POST" else None, initial=initial)
    if not form.is_valid():
        return form, False
    data = form.cleaned_data
    club = None if data["site_wide"] else request.club
    try:
        within_limit(actor)
        with reports.working_on(case, actor) if case else nullcontext():
            sanction = sanctions.impose(
                club, actor, player, data["kind"], data["reason"], data["lasts"], data["ground"]
            )
            messages.success(request, f"Done. {player} will see: “{sanction.headline}”")
            if case and data["close"]:
                if has_news(request, case):
                    messages.info(request, "The case stays open, because another report has just come in.")
                else:
                    reports.close(case, actor, Case.Outcome.ACTED)
    except PermissionDenied:
        raise
    except ValidationError as refusal:
        form.add_error(None, refusal)
    return form, not form.errors


def keep_draft(request: HttpRequest, case: Case) -> None:
    """Claiming a case sends the sanction form along, so that the page can come back with what was in it."""
    if "lasts" in request.POST:
        draft = {name: request.POST.get(name, "")[: REASON_LENGTH * 2] for name in SanctionForm.base_fields}
        request.session[f"draft:{case.pk}"] = draft


def draft_for(request: HttpRequest, case: Case) -> dict[str, str]:
    """What was kept, once. Otherwise the form starts with the reason that the first report gave."""
    if draft := request.session.pop(f"draft:{case.pk}", None):
        return draft
    topic = case.reports.order_by("id").values_list("topic", flat=True).first()
    return {"ground": topic} if topic in Sanction.Ground.values else {}


def has_news(request: HttpRequest, case: Case) -> bool:
    """Whether the case has a report that the moderator's page did not show."""
    return "latest" in request.POST and case.reports.filter(id__gt=number(request.POST["latest"])).exists()


def review(request: HttpRequest, actor: User, sanction_id: int) -> str:
    sanction = get_object_or_404(Sanction, pk=sanction_id)
    match request.POST.get("do"):
        case "lift":
            sanctions.lift(sanction, actor, reason(request))
            return f"Lifted. We’ve let {sanction.user} know."
        case "uphold":
            sanctions.uphold(sanction, actor, reason(request))
            return f"Appeal denied. We’ve let {sanction.user} know."
    raise Http404


review_in_club = mod_action(review)
