"""What the pages and buttons of an event have in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.refusals import refuse_in_place
from clubs.scope import ClubRequest, club_view
from events.models import Event, StageTable
from events.services.access import title_for
from games.views.actions import table_action

View = Callable[..., HttpResponseBase]


def find_event(request: ClubRequest, event_id: str) -> Event:
    """Whoever can see a club can see its events."""
    event = get_object_or_404(Event, id=event_id.lower())
    event.club = request.club
    return event


def find_table(event: Event, stage_table_id: int) -> StageTable:
    table = get_object_or_404(StageTable.objects.select_related("stage"), pk=stage_table_id, stage__event=event)
    table.stage.event = event
    return table


def about(request: ClubRequest, event: Event) -> dict[str, Any]:
    """The context that every page of an event needs."""
    title, link = title_for(event, request.user), request.build_absolute_uri(event.url)
    return {"club": request.club, "event": event, "title": title, "link": link}


def event_view(view: View) -> View:
    """A page or a file. The view gets the event after the request."""

    @club_view
    @require_safe
    @never_cache
    @wraps(view)
    def look(request: ClubRequest, event_id: str, **kwargs: Any) -> HttpResponseBase:
        return view(request, find_event(request, event_id), **kwargs)

    return look


def event_action(view: View) -> View:
    """A player's button. A refusal leaves a time or a partner's name in its box."""

    @table_action
    @wraps(view)
    def act(request: ClubRequest, event_id: str, **kwargs: Any) -> HttpResponseBase:
        try:
            return view(request, find_event(request, event_id), **kwargs)
        except ValidationError as refusal:
            for field in ("when", "partner"):
                if page := refuse_in_place(request, " ".join(refusal.messages), field):
                    return page
            raise

    return act


def unknown_button() -> ValidationError:
    return ValidationError(_("That didn’t work. Reload the page and try again."), "unknown_button")
