"""Makes every form act once, however often a browser sends it.

`{% csrf_token %}` gives each form a `once` field, and forms.js gives one to each tap. Two POSTs are the same when that
key, the address, the other fields and the browser's cookies are. The first one runs, and the rest wait for its answer
and get a copy, cookies included: a browser drops the first answer when it sends again, and with it a new guest's only
key. The answers are in the cache, which all web processes share. A POST without the field, such as a program's, just
runs.
"""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress

from django import template
from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.crypto import salted_hmac
from django.utils.html import format_html
from redis import RedisError

from accounts.limits import allow, client_address
from accounts.slow_work import step_aside

FIELD = "once"
FORMS_A_MINUTE = 1200  # from each address, which bounds the memory that its answers take
RUNNING = "running"
RUNNING_S = 60  # after which the process that ran a form counts as dead
WAIT_S = 10
LOOK_EVERY_S = 0.02
KEPT_S = 300  # long enough to try again after a tunnel
PAGE_KEPT_S = 30  # a whole page is large, and is mostly a form's errors, which are safe to find again
PAGE_BYTES = 2000

Handler = Callable[[HttpRequest], HttpResponse]
register = template.Library()


@register.simple_tag(takes_context=True)
def csrf_token(context: template.Context) -> str:
    """Django's tag, and the key. The token is masked anew for every page, so it serves as both."""
    fields = '<input type="hidden" name="csrfmiddlewaretoken" value="{0}"><input type="hidden" name="{1}" value="{0}">'
    token = context.get("csrf_token")
    return format_html(fields, token, FIELD) if token else ""


def once_middleware(get_response: Handler) -> Handler:
    """Stands outside the session's and CSRF's middleware, since a copy needs the cookies that they set."""

    def respond(request: HttpRequest) -> HttpResponse:
        if request.method != "POST" or FIELD not in request.POST or settings.CSRF_COOKIE_NAME not in request.COOKIES:
            return get_response(request)
        response = answer_once(request, get_response)
        if "Nertz-Form" in request.headers and "Location" in response:
            # fetch would follow the redirect by itself, and use up the next page's messages.
            response.status_code = 204
        return response

    return respond


def answer_once(request: HttpRequest, get_response: Handler) -> HttpResponse:
    key = fingerprint(request, request.COOKIES)
    try:
        if not allow("form", client_address(request), FORMS_A_MINUTE, 60):
            return render(request, "site/too_many_forms.html", status=429)
        if earlier := claim_or_wait(request, key):
            return earlier
    except RedisError:  # What works without Redis goes on working, guarded by the browser alone.
        return get_response(request)
    response = get_response(request)
    with suppress(RedisError):
        keep(request, key, response)
    return response


def claim_or_wait(request: HttpRequest, key: str) -> HttpResponse | None:
    """None if this request is the one to run the form; otherwise what to answer."""
    deadline = time.monotonic() + WAIT_S
    while not cache.add(key, RUNNING, RUNNING_S):
        if isinstance(answer := cache.get(key), HttpResponse):
            return answer
        if time.monotonic() > deadline:
            return render(request, "site/still_working.html", status=409)
        step_aside()
        time.sleep(LOOK_EVERY_S)
    return None


def keep(request: HttpRequest, key: str, response: HttpResponse) -> None:
    """Stores the answer for the browser as it was, and as it is once it has the answer's cookies."""
    if response.status_code >= 400:  # It may be tried again.
        cache.delete(key)
        return
    new_cookies = {name: cookie.value for name, cookie in response.cookies.items()}
    copy = HttpResponse(response.content, status=response.status_code, headers=response.headers)
    copy.cookies = response.cookies
    keys = [key, fingerprint(request, request.COOKIES | new_cookies)]
    cache.set_many(dict.fromkeys(keys, copy), PAGE_KEPT_S if len(copy.content) > PAGE_BYTES else KEPT_S)


def fingerprint(request: HttpRequest, cookies: Mapping[str, str]) -> str:
    """With the cookies in it, no other browser can be handed this one's answer, and so its session. It is keyed,
    because a field may be a password."""
    browser = [cookies.get(name, "") for name in (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME)]
    fields = sorted(item for item in request.POST.lists() if item[0] != "csrfmiddlewaretoken")
    files = [(name, file.name, file.size) for name, files in request.FILES.lists() for file in files]
    sent = repr([browser, request.get_full_path(), fields, files])
    return f"once:{salted_hmac('once', sent, algorithm='sha256').hexdigest()}"
