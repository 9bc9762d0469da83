"""The queue's page, and the poll that keeps a place in it."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from accounts.limits import allow
from accounts.models import User
from clubs.scope import ClubRequest, club_view
from games.live.store import StoreUnavailable
from games.models.ranked import Ticket
from games.ranked.skill import SETTLED_AFTER
from games.services.club_rules import ranked_rules
from games.services.ranked import queue, ratings
from games.templatetags.ranked import banner_for
from games.views.actions import table_action
from games.words import rules_name, rules_text

RECENT = 5


@club_view
@require_safe
@never_cache
def ranked_page(request: ClubRequest) -> HttpResponse:
    rules = ranked_rules(request.club)
    context = {"rules_name": rules_name(rules), "rules": rules_text(rules), "settled_after": SETTLED_AFTER}
    user = _registered(request)
    if user:
        recent = ratings.results_of(user).select_related("ranked__match__club").reverse()[:RECENT]
        context |= {"rating": ratings.rating_of(user), "recent": recent}
    ticket = queue.ticket_of(user) if user else None
    return render(request, "games/ranked/page.html", context | _status(request, ticket))


@table_action
def join(request: ClubRequest) -> HttpResponse:
    if user := _registered(request):  # The page asks anybody else to sign up.
        queue.join(user, request.club)
    return redirect(request.club.url("ranked"))


@table_action
def give_up(request: ClubRequest) -> HttpResponse:
    if user := _registered(request):
        queue.give_up(user)
    return redirect(request.club.url("ranked"))


@table_action
def cancel(request: ClubRequest) -> HttpResponse:
    if user := _registered(request):
        queue.cancel(user)
    if request.htmx:  # from the banner, which must leave its page as it is
        return _banner(request, queue.ticket_of(user) if user else None)
    return redirect(request.club.url("ranked"))


@club_view
@require_POST
def poll(request: ClubRequest) -> HttpResponse:
    """From the queue's own page."""
    ticket = _keep_place(request)
    if ticket and ticket.table:
        return HttpResponseClientRedirect(ticket.table.url)
    if not ticket:
        messages.info(request, _("You are no longer in the queue."))
    if not ticket or ticket.club != request.club:
        return HttpResponseClientRedirect(request.club.url("ranked"))
    return render(request, "games/ranked/waiting.html", _status(request, ticket))


@club_view
@require_POST
def poll_elsewhere(request: ClubRequest) -> HttpResponse:
    """From the banner on any other page."""
    return _banner(request, _keep_place(request))


def _banner(request: ClubRequest, ticket: Ticket | None) -> HttpResponse:
    banner = banner_for(ticket, request.GET.get("at", ""))
    if banner.get("state", "") == request.GET.get("showing"):
        return HttpResponse(status=204)
    return render(request, "games/ranked/banner_state.html", banner)


def _registered(request: ClubRequest) -> User | None:
    return request.user if isinstance(request.user, User) and not request.user.is_guest else None


def _keep_place(request: ClubRequest) -> Ticket | None:
    if not (user := _registered(request)):
        return None
    queue.check_in(user)
    if allow("grouping", request.club.pk, 1, 1):
        with suppress(StoreUnavailable):  # Everybody keeps their place, and the next poll tries again.
            queue.seat_groups(request.club)
    return queue.ticket_of(user)


def _status(request: ClubRequest, ticket: Ticket | None) -> dict[str, Any]:
    user = _registered(request)
    return {
        "club": request.club,
        "registered": bool(user),
        "ticket": ticket if ticket and (ticket.table or ticket.club == request.club) else None,
        "others": queue.waiting().exclude(user=user).count(),
        "refusal": queue.why_cannot_join(user, request.club) if user and not ticket else None,
    }
