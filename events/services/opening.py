"""Opening the place at which a stage's table plays: a live table, or a score pad. Call these under the event's lock."""

from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial

from django.db import transaction
from django.utils import timezone

from events.kinds import EVENT, EVENT_BY_HAND
from events.models import Entry, StageTable
from events.services import dates, names, notices, uptime
from events.services.changes import update
from games.live import decide
from games.live.protocol import Ending
from games.live.store import LogGone
from games.models import Table
from games.services import logs
from games.services.tables import Setup, open_table
from pads.models import Pad
from pads.services.keeping import lay_pad

TIME_TO_COME = timedelta(minutes=5)
LONGEST_TIME_TO_COME = timedelta(days=1)


def entries_at(table: StageTable) -> list[Entry]:
    return [seat.entry for seat in table.seats.select_related("entry__user", "entry__partner")]


def playing_at(table: StageTable) -> list[Entry]:
    """Without those who have withdrawn since they were seated."""
    return [entry for entry in entries_at(table) if entry.is_playing]


def time_to_come(table: StageTable, up_since: datetime) -> timedelta:
    """Five minutes. If the site came back after the table was due, its players get as long as that took."""
    assert table.opens_at
    return min(max(up_since - table.opens_at, TIME_TO_COME), LONGEST_TIME_TO_COME)


def open_live(table: StageTable) -> None:
    event, entries, now = table.stage.event, playing_at(table), timezone.now()
    setup = Setup(
        rules=event.rules,
        rounds=event.rounds,
        partners={entry.people[0].pk: entry.partner for entry in entries if entry.partner},
        head_starts=[entry.nertz_size for entry in entries],
    )
    live = open_table(event.club, EVENT, [entry.people[0] for entry in entries], setup)
    ready_by = now + time_to_come(table, uptime.up_since())
    update(table, table=live, state=StageTable.State.OPEN, opened_at=now, ready_by=ready_by, waits=0, proposed_at=None)
    notices.tell(event, entries, notices.REPLAY if table.replays else notices.TABLE_OPEN, ready_by)


def open_pad(table: StageTable) -> None:
    """Its seats are the table's, in their order."""
    event, entries = table.stage.event, entries_at(table)
    keeper = event.organizer or event.author
    assert keeper  # Accounts are blanked, and never removed while a row refers to them.
    seats = [(names.on_a_pad(entry), entry.user) for entry in entries]
    pad = lay_pad(event.club, keeper, seats, event.rules, rounds=event.rounds, kind=EVENT_BY_HAND)
    update(table, pad=pad, state=StageTable.State.PLAYING, opened_at=timezone.now(), ready_by=None)
    update(table, remind_at=dates.reminder_of_scores(table.stage))
    notices.nudge(entries)


def has_not_started(table: StageTable) -> bool:
    if table.pad and not table.is_finished:
        return not table.pad.counted
    return table.state in (StageTable.State.SEATED, StageTable.State.OPEN)


def call_back(table: StageTable) -> bool:
    """Makes a table that has opened wait again, unless it has started. Says whether it is now waiting."""
    if table.state == StageTable.State.SEATED:
        return True
    if table.is_finished or table.stage.challenge_id:
        return False
    if table.pad_id:
        if not Pad.objects.filter(pk=table.pad_id, counted=[]).delete()[0]:
            return False
    elif table.table:
        with suppress(LogGone):
            if logs.submit(table.table, decide.call_off):
                return False
    reset(table)
    return True


def reset(table: StageTable) -> None:
    nowhere = {"table": None, "pad": None, "opened_at": None, "ready_by": None}
    update(table, state=StageTable.State.SEATED, cut_short=False, **nowhere)
    table.seats.update(round_scores=[], here_until=None)
    notices.nudge(entries_at(table))


def abandon(table: StageTable) -> None:
    """For a table of an event that is canceled."""
    if table.table:
        transaction.on_commit(partial(close, table.table, "closed"), robust=True)
    Pad.objects.filter(pk=table.pad_id, match=None).delete()


def close(live: Table, ending: Ending) -> None:
    with suppress(LogGone):
        logs.submit(live, partial(decide.close, ending=ending))
