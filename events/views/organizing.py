"""The organizer's pages: one for the event, and one each for a stage, a table and an entrant.

Each shows itself on a GET. A POST names its button in `do`, and leads back to the event's.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.models import User
from accounts.refusals import refuse_in_place
from clubs.scope import ClubRequest
from clubs.views.common import for_staff
from events.forms import CorrectionForm, EntrantForm, SwapForm, TimeForm
from events.models import Event, StageTable
from events.services import corrections, dates, entries, gathering, organizing, planning
from events.services.overview import overview
from events.views.common import View, about, find_event, find_table, unknown_button
from games.live.store import StoreUnavailable
from games.views.actions import UNAVAILABLE
from games.views.room import require_valid

TYPED = ("name", "when", "first", "correction")  # a refusal keeps a form with one of these as it is


def organizer_page(view: Callable[..., HttpResponse | None]) -> View:
    """The view gets the actor and the event. It returns its page, or None once it has done what a button asked."""

    @for_staff
    @require_http_methods(["GET", "HEAD", "POST"])
    @never_cache
    @wraps(view)
    def page(request: ClubRequest, actor: User, event_id: str, **kwargs: Any) -> HttpResponseBase:
        event = find_event(request, event_id)
        try:
            if response := view(request, actor, event, **kwargs):
                return response
        except PermissionDenied:
            raise
        except ValidationError as refusal:
            problem = " ".join(refusal.messages)
            for field in TYPED:
                if in_place := refuse_in_place(request, problem, field):
                    return in_place
            messages.error(request, problem)
        except StoreUnavailable:
            messages.error(request, UNAVAILABLE)
        return redirect(request.club.url("event_organize", event.id))

    return page


@organizer_page
def organize(request: ClubRequest, actor: User, event: Event) -> HttpResponse | None:
    if request.method != "POST":
        template = "events/organize/live.html" if request.htmx else "events/organize/page.html"
        return render(request, template, about(request, event) | {"whole": overview(event)})
    match request.POST.get("do"):
        case "add_name":
            entry = entries.add_name(event, actor, request.POST.get("name", ""))
            messages.success(request, _("%(name)s was added.") % {"name": entry})
            return redirect(f"{request.path}#new-name")  # ready for the next one
        case "take_over":
            planning.take_over(event, actor)
        case "remove_text":
            planning.remove_text(event, actor)
        case "cancel" | "cancel_repeats" as button:
            planning.cancel(event, actor, and_repeats=button == "cancel_repeats")
        case _:
            raise unknown_button()
    return None


@organizer_page
def manage_stage(request: ClubRequest, actor: User, event: Event, number: int) -> HttpResponse | None:
    stage = get_object_or_404(event.stages, number=number)
    if request.method != "POST":
        time = TimeForm(club=request.club, initial={"when": dates.announced_start(stage)})
        context = {"stage": stage, "swap": SwapForm(stage=stage), "time": time}
        return render(request, "events/organize/stage.html", about(request, event) | context)
    match request.POST.get("do"):
        case "seat":
            organizing.seat_stage(stage, actor)
        case "start":
            organizing.start_stage(stage, actor)
        case "end_window":
            organizing.end_window(stage, actor)
        case "reschedule":
            require_valid(time := TimeForm(request.POST, club=request.club))
            organizing.reschedule(stage, actor, time.cleaned_data["when"])
            messages.success(request, _("Saved."))
        case "swap":
            require_valid(swap := SwapForm(request.POST, stage=stage))
            organizing.swap(stage, actor, swap.cleaned_data["first"], swap.cleaned_data["second"])
            messages.success(request, _("They have swapped seats."))
        case _:
            raise unknown_button()
    return None


@organizer_page
def manage_table(request: ClubRequest, actor: User, event: Event, stage_table_id: int) -> HttpResponse | None:
    table = find_table(event, stage_table_id)
    if request.method != "POST":
        form = CorrectionForm(table=table)
        return render(request, "events/organize/correct.html", about(request, event) | {"table": table, "form": form})
    match request.POST.get("do"):
        case "real_cards" | "online" as button:
            organizing.mark_real_cards(table, actor, button == "real_cards")
        case "start":
            gathering.start_without_absent(table, actor)
        case "last_round":
            organizing.last_round(table, actor)
        case "correct":
            _correct(request, actor, table)
        case _:
            raise unknown_button()
    return None


def _correct(request: ClubRequest, actor: User, table: StageTable) -> None:
    require_valid(form := CorrectionForm(request.POST, table=table))
    corrections.correct(table, actor, form.places, form.cleaned_data["reason"])
    messages.success(request, _("The result was saved, and the standings follow it."))


@organizer_page
def manage_entry(request: ClubRequest, actor: User, event: Event, entry_id: int) -> HttpResponse | None:
    entry = get_object_or_404(event.entries, pk=entry_id)
    if request.method != "POST":
        context = {"entry": entry, "form": EntrantForm(entry=entry)}
        return render(request, "events/organize/entry.html", about(request, event) | context)
    match request.POST.get("do"):
        case "remove":
            entries.remove(entry, actor)
        case "readmit":
            entries.readmit(entry, actor)
        case "save":
            require_valid(form := EntrantForm(request.POST, entry=entry))
            with transaction.atomic():
                if "real_cards" in form.changed_data:
                    entries.set_real_cards(entry, actor, form.cleaned_data["real_cards"])
                if "nertz_size" in form.changed_data:
                    entries.set_head_start(entry, actor, form.head_start)
            messages.success(request, _("Saved."))
        case _:
            raise unknown_button()
    return None
