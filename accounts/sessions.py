"""A guest's session is their only key, so it lasts for as long as they keep coming, whatever else is on the host."""

from collections.abc import Mapping

from django.conf import settings
from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.middleware import SessionMiddleware
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

# The name that every site used in 0.1. It may be another site's cookie, so it is read, but never set or deleted.
SHARED_COOKIE_NAME = "sessionid"
RENEWED_ON = "renewed_on"


def session_key_in(cookies: Mapping[str, str]) -> str | None:
    return cookies.get(settings.SESSION_COOKIE_NAME) or cookies.get(SHARED_COOKIE_NAME)


def renew(session: SessionBase) -> None:
    """Changes a session once a day. A changed session is saved, which starts its year and its cookie's again."""
    today = timezone.now().date().isoformat()
    if session.get(RENEWED_ON) != today:
        session[RENEWED_ON] = today


class LastingSessionMiddleware(SessionMiddleware):
    def process_request(self, request: HttpRequest) -> None:
        request.session = self.SessionStore(session_key_in(request.COOKIES))

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if request.session.accessed and request.session.keys():
            renew(request.session)
        super().process_response(request, response)
        if request.session.is_empty() and not request.session.modified:
            # Django deletes a cookie that it does not know. But this may be a slow request from before a log-in,
            # and its answer would delete the new cookie.
            response.cookies.pop(settings.SESSION_COOKIE_NAME, None)
        return response
