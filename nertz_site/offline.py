"""The page that a browser keeps for when it has no network, and the service worker that shows it."""

from importlib.metadata import version

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_cookie

from accounts.languages import needs_no_account

PAGE_FILES = ("tokens.css", "site.css", "offline.js", "icon.svg", "logo.svg", "empty.svg")


@needs_no_account
@require_safe
@vary_on_cookie
def page(request: HttpRequest) -> HttpResponse:
    """Rendered without the request, since the browser shows it to whoever comes next."""
    return HttpResponse(render_to_string("site/offline.html"))


@needs_no_account
@require_safe
@vary_on_cookie
def service_worker(request: HttpRequest) -> HttpResponse:
    """Not a static file, because a worker may only serve the addresses below its own."""
    context = {"files": [static(f"site/{name}") for name in PAGE_FILES], "release": version("nertz")}
    return HttpResponse(render_to_string("site/service-worker.js", context), content_type="text/javascript")
