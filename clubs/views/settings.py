from copy import copy

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.models import User
from clubs import members, settings
from clubs.forms import ClubForm
from clubs.scope import ClubRequest
from clubs.views.common import for_owner, render_tab, reporting


@for_owner
def edit(request: ClubRequest, actor: User) -> HttpResponse:
    # On a copy, or a refused name would show in the page's header.
    form = ClubForm(request.POST if request.method == "POST" else None, instance=copy(request.club), user=actor)
    if not form.is_valid():
        return render_tab(request, "clubs/settings.html", form=form)
    settings.change(request.club, actor, form.values())
    messages.success(request, _("The settings are saved."))
    return redirect(request.path)


@for_owner
@require_POST
def close(request: ClubRequest, actor: User) -> HttpResponse:
    with reporting(request, _("%(club)s is closed.") % {"club": request.club}):
        members.close(request.club, actor)
    return redirect(request.club.url("home"))
