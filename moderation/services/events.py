"""An event is written by a club's staff, so reports about it reach the administrators, who need not be members."""

from accounts.models import User
from clubs.permissions import require_open
from events.models import Event
from events.services import planning
from events.services.changes import changing
from moderation import powers


def erase_text(event: Event, actor: User) -> None:
    powers.require(powers.moderates(actor, event.club), "Only moderators can remove an event’s text.")
    require_open(actor, event.club)
    with changing(event):
        planning.erase_text(event, actor)
