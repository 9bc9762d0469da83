"""Creating an event, and changing it."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from accounts.models import User
from clubs.permissions import require_open
from clubs.scope import ClubRequest
from clubs.views.common import for_staff
from events.forms import EventForm
from events.services import planning
from events.views.common import about, find_event


@for_staff
@require_http_methods(["GET", "HEAD", "POST"])
def new_event(request: ClubRequest, actor: User) -> HttpResponse:
    require_open(actor, request.club)
    form = EventForm(request.POST if request.method == "POST" else None, club=request.club)
    form.lock_text_for(actor)
    if form.is_valid():
        try:
            return redirect(planning.create(request.club, actor, form.plan).url)
        except ValidationError as refusal:
            form.add_refusal(refusal)
    return render(request, "events/form.html", {"club": request.club, "form": form})


@for_staff
@require_http_methods(["GET", "HEAD", "POST"])
def edit_event(request: ClubRequest, actor: User, event_id: str) -> HttpResponse:
    require_open(actor, request.club)
    event = find_event(request, event_id)
    form = EventForm(request.POST if request.method == "POST" else None, club=request.club, event=event)
    form.lock_text_for(actor)
    if form.is_valid():
        try:
            planning.edit(event, actor, form.plan)
        except ValidationError as refusal:
            form.add_refusal(refusal)
        else:
            messages.success(request, _("Saved."))
            return redirect(event.url)
    return render(request, "events/form.html", about(request, event) | {"form": form})


@for_staff
@require_safe
def estimate(request: ClubRequest, actor: User) -> HttpResponse:
    """For the form as it is being filled in."""
    return render(request, "events/form_estimate.html", {"form": EventForm(request.GET, club=request.club)})
