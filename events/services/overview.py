"""All that an event's page shows, in four queries however large it is."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction

from events import standings as ranking
from events.models import Entry, Event, Stage, StageSeat, StageTable

PODIUM = 3


@dataclass(frozen=True)
class SeatRow:
    seat: StageSeat  # with its place, card_points, round_scores, left and through
    entry: Entry
    points: Fraction | None  # event points, once the table has finished

    @property
    def no_show(self) -> bool:
        return self.points is not None and self.seat.place is None


@dataclass(frozen=True)
class TableRow:
    table: StageTable
    seats: list[SeatRow]  # by place, or by card points while it is played
    url: str | None  # the live table, the match, the score pad or the challenge

    @property
    def rounds_played(self) -> int:
        return max((len(row.seat.round_scores) for row in self.seats), default=0)


@dataclass(frozen=True)
class StageRow:
    stage: Stage
    tables: list[TableRow]
    is_final: bool  # of a knockout


@dataclass(frozen=True)
class StandingRow:
    place: int
    entry: Entry
    points: Fraction
    per_round: Fraction  # card points
    by_stage: list[SeatRow | None]  # one for each of the event's stages

    @property
    def played(self) -> int:
        return sum(row is not None and row.seat.place is not None for row in self.by_stage)


@dataclass(frozen=True)
class Overview:
    event: Event
    entries: list[Entry]  # all of them, in the order in which they entered
    stages: list[StageRow]
    standings: list[StandingRow]

    @property
    def entrants(self) -> list[Entry]:
        """Those in the standings."""
        return sorted((row.entry for row in self.standings), key=lambda entry: entry.pk)

    @property
    def reserves(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.state == Entry.State.RESERVE]

    @property
    def current(self) -> StageRow | None:
        """The stage that runs, or comes next."""
        if self.event.is_over:
            return None
        return next((row for row in self.stages if row.stage.state != Stage.State.FINISHED), None)

    @property
    def podium(self) -> list[StandingRow]:
        if self.event.state != Event.State.FINISHED:
            return []
        return [row for row in self.standings if row.place <= PODIUM and row.played]


def overview(event: Event) -> Overview:
    entries = {entry.pk: entry for entry in event.entries.select_related("user", "partner", "invited")}
    stages = _stage_rows(event, entries)
    return Overview(event, list(entries.values()), stages, _standing_rows(event, entries, stages))


def _stage_rows(event: Event, entries: dict[int, Entry]) -> list[StageRow]:
    stages = {stage.pk: stage for stage in event.stages.all()}
    seats, tables = defaultdict(list), defaultdict(list)
    for seat in StageSeat.objects.filter(table__stage__in=stages):
        if seat.entry_id in entries:  # or they entered just now
            seat.entry = entries[seat.entry_id]
            seats[seat.table_id].append(seat)
    for table in StageTable.objects.filter(stage__in=stages):
        table.stage = stages[table.stage_id]
        tables[table.stage_id].append(TableRow(table, _seat_rows(table, seats[table.pk]), url_of(table)))
    has_final = event.is_knockout and event.state != Event.State.CANCELED  # Canceling drops the unfinished tables.
    return [StageRow(stage, tables[pk], is_final=has_final and len(tables[pk]) == 1) for pk, stage in stages.items()]


def _seat_rows(table: StageTable, seats: list[StageSeat]) -> list[SeatRow]:
    points = ranking.table_points({seat.entry_id: seat.place for seat in seats}) if table.is_finished else {}
    in_order = sorted(seats, key=lambda seat: (seat.place is None, seat.place, -seat.card_points, seat.index))
    return [SeatRow(seat, seat.entry, points.get(seat.entry_id)) for seat in in_order]


def url_of(table: StageTable) -> str | None:
    club = table.stage.event.club
    if table.stage.challenge_id:
        return club.url("challenge", table.stage.challenge_id)
    if table.pad_id:
        return club.url("pad", table.pad_id)
    if table.table_id and (table.match_id or not table.is_finished):
        return club.url("match" if table.is_finished else "table", table.table_id)
    return None


def _standing_rows(event: Event, entries: dict[int, Entry], stages: list[StageRow]) -> list[StandingRow]:
    by_stage = [{row.entry.pk: row for table in stage.tables for row in table.seats} for stage in stages]
    seated = {pk for rows in by_stage for pk in rows}
    entrants = [pk for pk, entry in entries.items() if entry.is_playing or pk in seated]
    results = [
        ranking.Result(pk, row.points, row.seat.card_points, len(row.seat.round_scores))
        for rows in by_stage
        for pk, row in rows.items()
        if row.points is not None and not row.no_show
    ]
    if event.is_knockout:
        reached = dict.fromkeys(entrants, 1)
        for number, rows in enumerate(by_stage, 1):
            reached |= {pk: number + row.seat.through for pk, row in rows.items()}
        finalists = by_stage[-1] if stages and stages[-1].is_final else {}
        final = {pk: row.seat.place for pk, row in finalists.items() if row.seat.place}
        still_in = {pk: 1 for pk in entrants if entries[pk].is_playing}
        placed = ranking.knockout_standings(reached, results, final or still_in)
    else:
        placed = ranking.standings(entrants, results, event.best_of)
    return [
        StandingRow(
            each.place, entries[each.entrant], each.points, each.per_round, [row.get(each.entrant) for row in by_stage]
        )
        for each in placed
    ]
