"""What the organizer's page needs to know, to offer only the buttons that would work."""

from django import template

from events.forms.organizing import tables_not_started
from events.models import Entry, Stage, StageTable, Way
from events.services.overview import StageRow, TableRow
from games.live.store import LogGone, StoreUnavailable
from games.services import logs

register = template.Library()


@register.filter
def can_swap(stage: Stage) -> bool:
    return len(tables_not_started(stage)) > 1


@register.filter
def can_go_online(row: TableRow) -> bool:
    """For a table with real cards."""
    have_accounts = all(at.entry.user_id for at in row.seats)
    return row.table.stage.event.way != Way.REAL_CARDS and have_accounts and not row.rounds_played


@register.filter
def not_ready(row: TableRow) -> list[Entry]:
    """Those whom an open table is waiting for."""
    try:
        sitters = logs.state_of(row.table.table)[0].sitters if row.table.table else ()
    except (LogGone, StoreUnavailable):
        return []
    ready = {sitter.person.id for sitter in sitters if sitter.ready}
    return [at.entry for at in row.seats if at.entry.is_playing and ready.isdisjoint(at.entry.user_ids)]


@register.filter
def has_open_tables(stage: StageRow) -> bool:
    return any(row.table.state == StageTable.State.OPEN for row in stage.tables)
