"""Which language somebody reads: the one that they chose, or else their browser's.

A visitor's choice is in Django's language cookie. An account's is on its row, and the cookie follows it, for the pages
that cannot ask the database.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponseBase, parse_cookie
from django.middleware.locale import LocaleMiddleware
from django.utils import translation

from accounts.models import User

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


def is_offered(language: str) -> bool:
    return language in dict(settings.LANGUAGES)


def language_of(user: User) -> AbstractContextManager[None]:
    """Enter it to write to a player who is not the one asking, as in a mail."""
    return translation.override(
        next(filter(is_offered, [user.language, user.browser_language]), settings.LANGUAGE_CODE)
    )


def language_for(user: User | AnonymousUser, cookies: Mapping[str, str], accepted: str) -> str:
    """The language of a request or a socket. `accepted` is its Accept-Language header."""
    chosen = user.language if isinstance(user, User) else cookies.get(settings.LANGUAGE_COOKIE_NAME, "")
    return chosen if is_offered(chosen) else _best_of(accepted)


def language_of_scope(scope: Mapping[str, Any], user: User | AnonymousUser | None = None) -> str:
    """The same, where there is only ASGI's scope."""
    headers: Iterable[tuple[bytes, bytes]] = scope["headers"]
    sent = {name: value.decode("latin-1") for name, value in headers}
    cookies = parse_cookie(sent.get(b"cookie", ""))
    return language_for(user or AnonymousUser(), cookies, sent.get(b"accept-language", ""))


def choose(user: User, language: str) -> None:
    """An empty one goes back to following the browser."""
    user.language = language
    User.objects.filter(pk=user.pk).update(language=language)


def adopt_language(request: HttpRequest, user: User) -> None:
    """At a log-in, what the visitor chose becomes their account's, unless that has a choice of its own."""
    chosen = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
    if is_offered(chosen) and not user.language:
        choose(user, chosen)
    _note_browser(request, user)


def set_cookie(response: HttpResponseBase, language: str) -> None:
    if not language:
        response.delete_cookie(settings.LANGUAGE_COOKIE_NAME, samesite="Lax")
        return
    response.set_cookie(
        settings.LANGUAGE_COOKIE_NAME,
        language,
        max_age=settings.SESSION_COOKIE_AGE,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def needs_no_account(view: View) -> View:
    """Marks a view that is the same for everybody, so that no session is read for its language."""
    view.needs_no_account = True  # type: ignore[attr-defined]
    return view


class LanguageMiddleware(LocaleMiddleware):
    """Django's, with an account's choice put first. The language ends with the request."""

    def __call__(self, request: HttpRequest) -> Any:
        with translation.override(settings.LANGUAGE_CODE):
            return super().__call__(request)

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *arguments: Any) -> None:
        if not hasattr(view, "needs_no_account") and isinstance(user := request.user, User):
            _note_browser(request, user)
            request.LANGUAGE_CODE = language_for(user, request.COOKIES, request.headers.get("Accept-Language", ""))
            translation.activate(request.LANGUAGE_CODE)
            request.reader = user  # type: ignore[attr-defined]

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        reader = getattr(request, "reader", None)
        if reader and reader.language != request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, ""):
            set_cookie(response, reader.language)
        return super().process_response(request, response)


def _note_browser(request: HttpRequest, user: User) -> None:
    if (accepted := request.headers.get("Accept-Language")) and _best_of(accepted) != user.browser_language:
        user.browser_language = _best_of(accepted)
        User.objects.filter(pk=user.pk).update(browser_language=user.browser_language)


def _best_of(accepted: str) -> str:
    request = HttpRequest()
    request.META["HTTP_ACCEPT_LANGUAGE"] = accepted
    return translation.get_language_from_request(request)
