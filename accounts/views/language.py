"""Choosing a language, which a visitor can do too."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts import languages
from accounts.models import User


@require_POST
def choose_language(request: HttpRequest) -> HttpResponse:
    language = request.POST.get("language", "")
    if language and not languages.is_offered(language):
        problem = _("Nertz doesn’t speak that language yet.")
        return render(request, "site/refused.html", {"problem": problem}, status=422)
    if isinstance(request.user, User):
        languages.choose(request.user, language)
    page = request.headers.get("Referer", "")
    response = redirect(page if url_has_allowed_host_and_scheme(page, request.get_host()) else "/")
    languages.set_cookie(response, language)
    return response
