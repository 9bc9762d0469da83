"""Django's JavaScript catalog, at an address that changes with its words, so that a browser fetches it only once."""

import hashlib
from functools import cache

from django import template
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import translation
from django.utils.cache import patch_cache_control
from django.utils.html import format_html
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe
from django.views.i18n import JavaScriptCatalog

from accounts.languages import is_offered, needs_no_account

register = template.Library()

YEAR_S = 365 * 86400


@cache
def script_for(language: str) -> bytes:
    with translation.override(language):
        # Naming a package leaves out the words of Django's admin.
        return JavaScriptCatalog(packages=["nertz_site"]).get(HttpRequest()).content


@cache
def version_of(language: str) -> str:
    return hashlib.sha256(script_for(language)).hexdigest()[:12]


@needs_no_account
@require_safe
@gzip_page
def catalog(request: HttpRequest, language: str) -> HttpResponse:
    if not is_offered(language):
        raise Http404
    response = HttpResponse(script_for(language), content_type="text/javascript; charset=utf-8")
    response["Content-Language"] = language
    if request.GET.get("v") == version_of(language):
        patch_cache_control(response, max_age=YEAR_S, immutable=True)
    return response


@register.simple_tag
def script_words() -> str:
    """Stands before a page's other scripts. English needs no catalog."""
    language = translation.get_language()
    if language == settings.LANGUAGE_CODE:
        return ""
    address = reverse("script_words", args=[language])
    return format_html('<script defer src="{}?v={}"></script>', address, version_of(language))
