from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.limits import allow
from accounts.models import User
from accounts.refusals import refuse_in_place
from clubs.models import Club
from clubs.scope import ClubRequest
from clubs.views.common import View, club_view_for
from games.live.store import StoreUnavailable
from games.views.actions import UNAVAILABLE
from moderation import powers

ACTIONS_AN_HOUR = 600


def mod_page(view: View) -> View:
    return club_view_for(powers.moderates, _("This page is for the club’s owner and moderators."))(never_cache(view))


def mod_action(view: Callable[..., str]) -> View:
    return mod_page(action(view))


def action(view: Callable[..., str], keeps_draft: bool = False) -> View:
    """A POST whose view returns what to say once it has worked, on the page that it came from.

    A refusal leaves that page as it is if a reason was typed, unless the view `keeps_draft` for the page's reload.
    """

    @require_POST
    @wraps(view)
    def acting(request: ClubRequest, actor: User, **kwargs: Any) -> HttpResponseBase:
        home = request.club.url("mod") if hasattr(request, "club") else "mod_site"
        try:
            within_limit(actor)
            messages.success(request, view(request, actor, **kwargs))
            return back(request, home)
        except PermissionDenied:
            raise
        except ValidationError as refusal:
            problem = " ".join(refusal.messages)
        except StoreUnavailable:
            problem = str(UNAVAILABLE)
        if not keeps_draft and (page := refuse_in_place(request, problem, "reason")):
            return page
        messages.error(request, problem)
        return back(request, home)

    return acting


def within_limit(actor: User) -> None:
    if not allow("moderate", actor.pk, ACTIONS_AN_HOUR, 3600):
        problem = "A moderator can act %(most)d times per hour. Please try again later."
        raise ValidationError(problem, "too_many_actions", {"most": ACTIONS_AN_HOUR})


def back(request: HttpRequest, fallback: str) -> HttpResponse:
    page = request.headers.get("Referer", "")
    return redirect(page if url_has_allowed_host_and_scheme(page, request.get_host()) else fallback)


def reason(request: HttpRequest) -> str:
    return request.POST.get("reason", "")


def number(text: str) -> int:
    if not text.isdecimal() or len(text) > 18:
        raise Http404
    return int(text)


def known_player(club: Club, user_id: int, actor: User | None = None) -> User:
    user = get_object_or_404(User, pk=user_id)
    if not (actor and powers.is_administrator(actor)) and not powers.is_known(user, club):
        raise Http404
    return user
