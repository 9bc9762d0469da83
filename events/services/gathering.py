"""A table that has opened waits for its players, and then starts without those who did not come."""

from contextlib import suppress
from datetime import timedelta
from functools import partial

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from clubs.permissions import NotAllowed
from events.acts import Act
from events.models import Entry, StageTable
from events.services import notices, opening, results, uptime
from events.services.access import may_organize, why_no_room
from events.services.changes import as_entrant, as_organizer, audit, update
from events.services.opening import TIME_TO_COME
from games.live import decide
from games.live import table as live
from games.live.entries import Closed
from games.live.store import LogGone
from games.services import logs, news

MOST_WAITS = 6
LOOK_AGAIN = timedelta(minutes=1)


def wait_longer(table: StageTable, actor: User, waits: int) -> None:
    """`waits` is how many the actor knew of, so that two who press together add five minutes once."""
    with as_entrant(table.stage.event, actor, table):
        _require_present(table, actor)
        if waits != table.waits:
            return
        if table.waits >= MOST_WAITS:
            raise ValidationError(_("This table can’t wait any longer."), "waited_enough")
        ready_by = max(table.ready_by or timezone.now(), timezone.now()) + TIME_TO_COME
        update(table, ready_by=ready_by, waits=table.waits + 1)
        _show(table)


def start_without_absent(table: StageTable, actor: User) -> None:
    """The organizer may at any time. Those present may once the absent have had their five minutes."""
    event = table.stage.event
    organizes = may_organize(event, actor)
    with (as_organizer if organizes else as_entrant)(event, actor, table):
        if table.state != StageTable.State.OPEN:
            return
        if organizes:
            audit(event, actor, Act.STARTED_TABLE, table)
        else:
            _require_present(table, actor)
            if timezone.now() < max(table.opened_at or timezone.now(), uptime.up_since()) + TIME_TO_COME:
                raise ValidationError(_("Everybody gets five minutes to come to the table."), "too_soon")
        _start(table)


def tend(table: StageTable) -> bool:
    """Does what is due at an open table, under the event's lock. Says whether anything was."""
    assert table.table and table.ready_by
    entries = opening.entries_at(table)
    with suppress(LogGone):
        for user_id in (user_id for entry in entries if not entry.is_playing for user_id in entry.user_ids):
            logs.submit(table.table, partial(decide.expel, user=user_id))  # so that nobody waits for them
    if sum(entry.is_playing for entry in entries) < 2 and opening.call_back(table):
        update(table, opens_at=timezone.now())
        return True
    if timezone.now() < table.ready_by:
        return False
    up_since = uptime.up_since()
    if timezone.now() < (fair := up_since + opening.time_to_come(table, up_since)):
        update(table, ready_by=fair)
        _show(table)
    else:
        _start(table)
    return True


def _start(table: StageTable) -> None:
    assert table.table and table.opens_at
    if timezone.now() < table.opens_at and opening.call_back(table):
        return  # It opened ahead of its appointment, which still stands.
    seen: list[tuple[live.Table, decide.Decision]] = []

    def start(state: live.Table, at: int) -> decide.Decision:
        seen.append((state, decide.start_without_absent(state, at)))
        return seen[-1][1]

    try:
        refusal = logs.submit(table.table, start)
    except LogGone:
        refusal = None
    if refusal or not seen:  # It has started or closed by itself, and archiving is about to say so.
        update(table, ready_by=timezone.now() + LOOK_AGAIN)
        return
    state, decision = seen[-1]
    ready = {sitter.person.id for sitter in state.sitters if sitter.ready}
    expected = [entry for entry in opening.playing_at(table) if state.occupants.intersection(entry.user_ids)]
    present = [entry for entry in expected if ready.intersection(entry.user_ids)]
    if isinstance(decision, Closed):
        present = present if len(present) == 1 else []  # Several who were ready have all gone again.
    _withdraw_no_shows(table, [entry for entry in expected if entry not in present])
    if isinstance(decision, Closed):
        results.walk_over(table, present)
    else:
        update(table, state=StageTable.State.PLAYING)
        notices.nudge(present)


def _withdraw_no_shows(table: StageTable, absent: list[Entry]) -> None:
    event = table.stage.event
    for entry in absent:
        update(entry, state=Entry.State.NO_SHOW)
        notices.tell(event, [entry], notices.NO_SHOW_FOR_GOOD if why_no_room(event, entry) else notices.NO_SHOW)


def _require_present(table: StageTable, actor: User) -> None:
    if table.state != StageTable.State.OPEN or not table.table:
        raise ValidationError(_("This table isn’t waiting for anybody."), "not_waiting")
    sitter = logs.state_of(table.table)[0].sitter(actor.pk)
    if not (sitter and (sitter.ready or sitter.connection)):
        raise NotAllowed(_("Only the players who are at the table can decide that."), "not_present")


def _show(table: StageTable) -> None:
    notices.nudge(opening.entries_at(table))
    if table.table_id:
        news.tell_table(table.table_id, "event")
