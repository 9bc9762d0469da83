from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts.models import User
from clubs.models import Club, JoinRequest
from clubs.permissions import can_moderate, is_owner, require_open, role_of
from clubs.scope import ClubRequest, club_view

View = Callable[..., HttpResponseBase]
PAGE_SIZE = 30


def club_view_for(may: Callable[[User, Club], bool], refusal: StrOrPromise = "") -> Callable[[View], View]:
    """A club view for the logged-in players whom `may` admits. The view gets the player after the request."""

    def decorate(view: View) -> View:
        @club_view
        @wraps(view)
        def checked(request: ClubRequest, **kwargs: Any) -> HttpResponseBase:
            if not isinstance(request.user, User):
                back = request.get_full_path() if request.method == "GET" else request.club.url("home")
                return redirect_to_login(back)
            if not may(request.user, request.club):
                raise PermissionDenied(str(refusal))
            return view(request, request.user, **kwargs)

        return checked

    return decorate


def runs_club(user: User, club: Club) -> bool:
    """The owner's pages are all forms, which a closed club does not have."""
    require_open(user, club)
    return is_owner(user, club)


for_staff = club_view_for(can_moderate, _("This page is for the club’s owner and moderators."))
for_owner = club_view_for(runs_club, _("This page is for the club’s owner."))


@contextmanager
def reporting(request: HttpRequest, success: str = "") -> Iterator[None]:
    """Tells the player, on their next page, how an action went."""
    try:
        yield
    except PermissionDenied:
        raise
    except ValidationError as refusal:
        messages.error(request, " ".join(refusal.messages))
    else:
        messages.success(request, success)


def page_of(request: HttpRequest, rows: QuerySet) -> Page:
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))


def render_tab(request: ClubRequest, template: str, **context: Any) -> HttpResponse:
    """One of the pages under a club's tabs."""
    role = role_of(request.user, request.club)
    staff = can_moderate(request.user, request.club)
    tabs = {"club": request.club, "role": role, "staff": staff, "waiting": staff and JoinRequest.objects.count()}
    tabs["read_only"] = request.club.closed and not request.user.is_superuser
    return render(request, template, tabs | context)
