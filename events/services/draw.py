"""Seating a stage, from the rows to `events.seating` and back. Call these under the event's lock."""

from collections.abc import Callable, Sequence
from functools import partial

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.blocks import kept_apart
from events import seating
from events.models import Entry, Stage, StageSeat, StageTable, Way
from events.services.changes import update
from events.services.overview import Overview, overview

Seater = Callable[[list[int]], seating.Tables]


def field_of(stage: Stage) -> list[Entry]:
    """Those who are to play it."""
    return list(stage.event.entries.filter(state=Entry.State.ENTERED).select_related("user", "partner"))


def left_alone(stage: Stage, field: Sequence[Entry]) -> Entry | None:
    """The only one who plays with real cards, or the only one who doesn't."""
    return next((group[0] for group in _groups(stage, field).values() if len(group) == 1), None)


def alone_error(entry: Entry) -> ValidationError:
    message = _("%(name)s would have nobody to play with. Change who plays with real cards first.")
    return ValidationError(message, "left_alone", {"name": str(entry)})


def can_go_unopposed(stage: Stage, field: Sequence[Entry]) -> bool:
    """A knockout's last two have to meet."""
    return not (stage.event.is_knockout and len(field) == 2)


def seat(stage: Stage, field: Sequence[Entry]) -> None:
    seater, club = _seater(stage, field), stage.club
    groups = _groups(stage, field).items()
    drawn = [(real_cards, ids) for real_cards, group in groups for ids in seater([entry.pk for entry in group])]
    tables = StageTable.objects.bulk_create(
        StageTable(club=club, stage=stage, number=number, real_cards=real_cards)
        for number, (real_cards, _ids) in enumerate(drawn, 1)
    )
    StageSeat.objects.bulk_create(
        StageSeat(club=club, table=table, entry_id=entry_id, index=index)
        for table, (_real_cards, ids) in zip(tables, drawn, strict=True)
        for index, entry_id in enumerate(ids)
    )
    update(stage, state=Stage.State.SEATED, alone=None, asked_at=None)


def _groups(stage: Stage, field: Sequence[Entry]) -> dict[bool, list[Entry]]:
    """By whether they play with real cards."""
    groups: dict[bool, list[Entry]] = {False: [], True: []}
    for entry in field:
        groups[entry.real_cards or stage.event.way == Way.REAL_CARDS].append(entry)
    return {real_cards: group for real_cards, group in groups.items() if group}


def _seater(stage: Stage, field: Sequence[Entry]) -> Seater:
    event, seed = stage.event, f"{stage.event.seed}:{stage.number}"
    if event.way == Way.SAME_DEAL:
        return lambda ids: [ids]
    so_far = overview(event)
    if stage.number == 1:
        return partial(seating.by_lot, size=event.table_size, seed=seed, meetings=_meetings(so_far, field))
    if event.is_knockout:
        through = [[row.entry.pk for row in table.seats] for table in so_far.stages[stage.number - 2].tables]
        return lambda ids: seating.after_knockout_stage(
            [[pk for pk in table if pk in ids] for table in through], event.table_size, seed
        )
    places, meetings = {row.entry.pk: row.place for row in so_far.standings}, _meetings(so_far, field)
    return lambda ids: seating.by_standings({pk: places[pk] for pk in ids}, event.table_size, seed, meetings)


def _meetings(so_far: Overview, field: Sequence[Entry]) -> seating.Meetings:
    tables = [table for stage in so_far.stages for table in stage.tables]
    played = [[row.entry.pk for row in table.seats if row.seat.place] for table in tables]
    entry_ids = {user_id: entry.pk for entry in field for user_id in entry.user_ids}
    blocks = {(entry_ids[one], entry_ids[other]) for one, other in map(sorted, kept_apart(entry_ids))}
    return seating.count_meetings(played, blocks)
