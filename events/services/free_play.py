"""A casual table for those who are out of a knockout."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.models import User
from events.models import Entry, Event
from events.services.access import entry_of
from events.services.changes import locked, update
from games.engine.rules import MAX_SEATS
from games.live.store import LogGone
from games.models import Table
from games.services import seats
from games.services.casual import open_casual
from games.services.tables import Setup


def join(event: Event, actor: User) -> Table:
    """Seats them with the others who are out, or opens a new table if there is no seat for them."""
    with locked(event):
        entry = entry_of(event, actor)
        if entry is None or (entry.state == Entry.State.ENTERED and not event.is_over):
            raise ValidationError(_("The free-play table is for entrants who are out."), "not_out")
        if (table := _latest_table(event)) and _could_sit(table, actor):
            return table
        table = open_casual(event.club, actor, Setup(rules=event.rules, size=MAX_SEATS))
        update(event, free_table=table)
        return table


def _latest_table(event: Event) -> Table | None:
    """Its people may have gone on to another match in their room."""
    room = event.free_table.room if event.free_table else None
    return room.tables.exclude(status=Table.Status.FINISHED).order_by("number").last() if room else None


def _could_sit(table: Table, actor: User) -> bool:
    try:
        seats.sit(table, actor)
    except (ValidationError, LogGone):
        return False
    return True
