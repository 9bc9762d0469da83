"""A table's result, read from its match's verdict, and what follows from it. Call these under the event's lock."""

from collections.abc import Collection, Mapping, Sequence

from events import standings
from events.models import Entry, Event, Stage, StageTable
from events.services import notices, opening, scores
from events.services.changes import update
from events.services.overview import overview
from games.live.verdict import UNPLAYED, ranked_again
from games.models import Match
from games.models.challenges import Challenge
from games.services.challenges import results as challenges
from pads.services.scores import scores_of

MOST_REPLAYS = 3
Places = Mapping[int, int | None]  # by the entry's id; whoever is missing did not play


def read_match(table: StageTable) -> None:
    """For a live table that has closed."""
    assert table.table
    match = Match.objects.filter(table=table.table).first()
    if match is None or match.void not in ("", UNPLAYED):
        _play_again(table)
        return
    scores.copy_from_match(table, match)
    played = {seat.entry_id: people for seat, people in scores.seats_in(match, table) if people}
    leavers = {entry_id for entry_id, people in played.items() if all(one.left for one in people)}
    if match.void:  # Only those who never made a move are at fault.
        places: Places = dict.fromkeys(played.keys() - leavers, 1)
    else:
        places = {entry_id: people[0].seat.place for entry_id, people in played.items()}
    update(table, match=match)
    record(table, places, leavers)


def read_pad(table: StageTable) -> None:
    """A pad that is not over has no result yet. One that was over keeps its last until it is over again."""
    update(table, pad_changed=False)
    if table.pad is None or not (counted := scores_of(table.pad)).is_over:
        return
    by_index = {seat.index: place for seat, place in counted.places.items()}
    places = {seat.entry_id: seat.place if table.overruled else by_index.get(seat.index) for seat in table.seats.all()}
    update(table, match=table.pad.match)
    record(table, places)


def read_deal(table: StageTable, challenge: Challenge) -> None:
    finishers = {entrant.user_id: entrant for entrant in challenges.standings(challenge)}
    places = {}
    for seat in table.seats.select_related("entry"):
        if entrant := finishers.get(seat.entry.user_id or 0):
            places[seat.entry_id] = entrant.place  # type: ignore[attr-defined]
            unplayed = [challenge.untouched_round] * (challenge.rounds - entrant.rounds_played)
            update(seat, round_scores=[ghost.points for ghost in entrant.ghosts] + unplayed)
    record(table, places)


def walk_over(table: StageTable, present: Sequence[Entry]) -> None:
    """No match was played, so those present share the first place."""
    record(table, dict.fromkeys((entry.pk for entry in present), 1))


def record(table: StageTable, places: Places, leavers: Collection[int] = ()) -> None:
    """Gives a table its result, or a new one."""
    event, seats = table.stage.event, list(table.seats.select_related("entry"))
    for seat, place in zip(seats, ranked_again([places.get(seat.entry_id) for seat in seats]), strict=True):
        update(seat, place=place, left=seat.entry_id in leavers)
    update(table, state=StageTable.State.FINISHED, remind_at=None, proposed_at=None)
    if event.is_knockout:
        _say_who_goes_through(table)
    if event.state == Event.State.FINISHED:
        store_standings(event)
    notices.nudge(seat.entry for seat in seats)


def store_standings(event: Event) -> None:
    rows = overview(event).standings
    for row in rows:
        row.entry.place, row.entry.points = (row.place, float(row.points)) if any(row.by_stage) else (None, None)
    Entry.objects.bulk_update([row.entry for row in rows], ["place", "points"])


def _say_who_goes_through(table: StageTable) -> None:
    """Unless this is the final, or the next stage has been seated."""
    stage, event = table.stage, table.stage.event
    later = event.stages.filter(number__gt=stage.number).exclude(state=Stage.State.PENDING)
    if stage.tables.count() == 1 or later.exists():
        return
    seats = list(table.seats.select_related("entry"))
    gone = {seat.entry_id for seat in seats if seat.entry.state in (Entry.State.WITHDRAWN, Entry.State.REMOVED)}
    finishers = [
        standings.Finisher(seat.entry_id, None if seat.entry_id in gone else seat.place, seat.round_scores)
        for seat in seats
    ]
    through = standings.going_through(finishers, f"{event.seed}:{stage.number}:{table.number}")
    for seat in seats:
        update(seat, through=seat.entry_id in through)
        if seat.entry_id not in gone:
            out = Entry.State.OUT if seat.place else Entry.State.NO_SHOW
            update(seat.entry, state=Entry.State.ENTERED if seat.through else out)


def _play_again(table: StageTable) -> None:
    """A lost match counts against nobody. Nor does one that a moderator stopped, or that keeps getting lost."""
    assert table.table
    if table.table.ending in ("closed", "conflict") or table.replays >= MOST_REPLAYS:
        table.seats.update(round_scores=[])
        walk_over(table, opening.playing_at(table))
        return
    opening.reset(table)
    update(table, replays=table.replays + 1)
