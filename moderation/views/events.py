"""Answering a report about an event."""

from django.shortcuts import get_object_or_404

from accounts.models import User
from clubs.scope import ClubRequest
from events.models import Event
from moderation.services import events
from moderation.views.common import mod_action


@mod_action
def erase_text(request: ClubRequest, actor: User, event_id: str) -> str:
    events.erase_text(get_object_or_404(Event, id=event_id), actor)
    return "The event’s title, description and typed names were removed."
