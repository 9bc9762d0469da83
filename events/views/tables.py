"""Getting to an event's table: agreeing on a time, being called to it, and waiting there for the others."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from clubs.scope import ClubRequest, club_view
from events.forms import TimeForm
from events.models import Event
from events.services import appointments, gathering
from events.templatetags.events import call_context, waiting_context
from events.views.common import event_action, event_view, find_table, unknown_button
from games.views.actions import done, logged_in_player
from games.views.room import require_valid


@event_action
def act(request: ClubRequest, event: Event, stage_table_id: int) -> HttpResponse:
    table, actor = find_table(event, stage_table_id), logged_in_player(request)
    match request.POST.get("do"):
        case "propose":
            require_valid(form := TimeForm(request.POST, club=request.club))
            appointments.propose(table, actor, form.cleaned_data["when"])
        case "accept":
            appointments.accept(table, actor, forms.DateTimeField().clean(request.POST.get("proposed")))
        case "come":
            appointments.come(table, actor)
        case "wait":
            gathering.wait_longer(table, actor, forms.IntegerField().clean(request.POST.get("waits")))
        case "start":
            gathering.start_without_absent(table, actor)
        case _:
            raise unknown_button()
    return done() if request.htmx else redirect(event.url)


@event_view
def waiting(request: ClubRequest, event: Event, stage_table_id: int) -> HttpResponse:
    return render(
        request, "events/table/waiting.html", waiting_context(find_table(event, stage_table_id), request.user)
    )


@club_view
@require_safe
@never_cache
def call(request: ClubRequest) -> HttpResponse:
    context = call_context(request.user, request.htmx.current_url_abs_path or "")
    return render(request, "events/call.html", context | {"here": request.club})
