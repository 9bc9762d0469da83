"""Refusing a form without losing what was typed in it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def refuse_in_place(request: HttpRequest, problem: str, field: str) -> HttpResponse | None:
    """An error page, whose reason forms.js shows over the form as it stands.

    None if nothing was typed in the field, or the script did not send the form. A redirect is better then.
    """
    if "Nertz-Form" in request.headers and request.POST.get(field):
        return render(request, "site/refused.html", {"problem": problem}, status=422)
    return None
