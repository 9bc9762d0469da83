"""The administrators' pages, which see every club at once."""

from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from accounts.decorators import PlayerRequest
from accounts.models import SiteSettings, User
from clubs.models import DEFAULT_SLUG
from clubs.scope import ClubRequest, all_clubs
from clubs.views.common import View, page_of
from moderation import powers
from moderation.forms import SiteForm
from moderation.models import Appeal, Case
from moderation.services import site
from moderation.views import club, players
from moderation.views.common import action, mod_action, reason
from moderation.views.queue import listed, oldest

CLUBS_SHOWN = 10


def site_page(view: View) -> View:
    @login_required
    @never_cache
    @wraps(view)
    def checked(request: PlayerRequest, **kwargs: Any) -> HttpResponseBase:
        site.require_administrator(request.user)
        with all_clubs():
            return view(request, request.user, **kwargs)

    return checked


@site_page
def dashboard(request: HttpRequest, actor: User) -> HttpResponse:
    form = SiteForm(request.POST if request.method == "POST" else None, instance=SiteSettings.current())
    if form.is_valid():
        site.change_settings(actor, **form.cleaned_data)
        messages.success(request, "The settings are saved.")
        return redirect("mod_site")
    cases = Case.objects.filter(closed_at=None)
    # The administrators also own the default club and the closed ones.
    owned = Q(club__slug=DEFAULT_SLUG) | Q(club__closed=True)
    theirs = cases.filter(powers.for_administrators() | owned)
    elsewhere = cases.exclude(pk__in=theirs).values("club__slug", "club__name").annotate(size=Count("id"))
    context = {
        "form": form,
        "figures": site.figures(),
        "page": page_of(request, listed(theirs)),
        "appeals": oldest(Appeal.objects.filter(powers.appeals_for_administrators() | owned, decided_at=None)),
        "elsewhere": elsewhere.order_by("-size")[:CLUBS_SHOWN],
        "whole_site": True,
    }
    return render(request, "moderation/dashboard.html", context)


@site_page
def site_log(request: HttpRequest, actor: User) -> HttpResponse:
    return club.log(request, whole_site=True)


@mod_action
def close_club(request: ClubRequest, actor: User) -> str:
    site.close_club(request.club, actor, reason(request))
    return f"{request.club} is closed."


review = site_page(action(players.review))
