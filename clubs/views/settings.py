from copy import copy

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from accounts.models import User
from clubs import members
from clubs.audit import record
from clubs.forms import ClubForm
from clubs.scope import ClubRequest
from clubs.views.common import for_owner, render_tab, reporting


@for_owner
def edit(request: ClubRequest, actor: User) -> HttpResponse:
    # On a copy, or a refused name would show in the page's header.
    form = ClubForm(request.POST if request.method == "POST" else None, instance=copy(request.club))
    if not form.is_valid():
        return render_tab(request, "clubs/settings.html", form=form)
    if form.has_changed():
        with transaction.atomic():
            form.save_changes()
            changed = ", ".join(str(form[name].label) for name in form.changed_data)
            record(request.club, actor, "changed the club’s settings", detail=changed)
    messages.success(request, "The settings are saved.")
    return redirect(request.path)


@for_owner
@require_POST
def close(request: ClubRequest, actor: User) -> HttpResponse:
    with reporting(request, f"{request.club} is closed."):
        members.close(request.club, actor)
    return redirect(request.club.url("home"))
