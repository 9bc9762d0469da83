from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from accounts.limits import allow, client_address
from accounts.models import User

View = Callable[..., HttpResponseBase]


class PlayerRequest(HttpRequest):
    """A request that has passed `login_required` or `registered_required`."""

    user: User


def registered_required(view: View) -> View:
    """Sends a visitor to log in and a guest to sign up, and then back here."""

    @wraps(view)
    def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not isinstance(request.user, User):
            return redirect_to_login(request.get_full_path())
        if request.user.is_guest:
            return redirect_to_login(request.get_full_path(), "account_signup")
        return view(request, *args, **kwargs)

    return checked


def limited(action: str, limit: int, seconds: int) -> Callable[[View], View]:
    """For a page that takes real work: each player, or each visitor's address, gets so many."""
    return _only_if(lambda request: allow(action, request.user.pk or client_address(request), limit, seconds))


def posts_a_minute(action: str, limit: int) -> Callable[[View], View]:
    """From each address."""
    return _only_if(lambda request: request.method != "POST" or allow(action, client_address(request), limit, 60))


def _only_if(allowed: Callable[[HttpRequest], bool]) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def counted(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
            return view(request, **kwargs) if allowed(request) else render(request, "429.html", status=429)

        return counted

    return decorate
