"""The one way into a club's rows, for views, sockets and tasks alike."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponseBase
from django.template.response import SimpleTemplateResponse
from django_htmx.middleware import HtmxDetails
from django_scopes import scope, scopes_disabled

from clubs.models import DEFAULT_SLUG, Club
from clubs.permissions import Visitor, can_see


class ClubRequest(HttpRequest):
    club: Club
    htmx: HtmxDetails


def club_scope(club: Club) -> AbstractContextManager[None]:
    if not isinstance(club, Club):  # django-scopes would read None as "every club"
        raise TypeError(f"a scope needs a club, not {club!r}")
    return scope(club=club, _enabled=True)


def all_clubs() -> AbstractContextManager[None]:
    """Opens every club at once: only for a player's own data, site administration and sweeps."""
    return scopes_disabled()


def scope_of(club: Club | None) -> AbstractContextManager[None]:
    """For a row that belongs to a club or, without one, to the whole site."""
    return club_scope(club) if club else all_clubs()


def visible_club(slug: str | None, user: Visitor) -> Club:
    """The club at this address. To an outsider, a private club does not exist."""
    club = Club.objects.filter(slug=slug or DEFAULT_SLUG).first()
    if club is None or not can_see(user, club):
        raise Http404
    return club


def club_view(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Runs a view in the scope of the club that its address names, which it finds as `request.club`."""

    @wraps(view)
    def scoped(request: ClubRequest, club_slug: str | None = None, **kwargs: Any) -> HttpResponseBase:
        request.club = visible_club(club_slug, request.user)
        with club_scope(request.club):
            response = view(request, **kwargs)
            # A lazy response would otherwise run its queries after the scope has closed.
            return response.render() if isinstance(response, SimpleTemplateResponse) else response

    return scoped
