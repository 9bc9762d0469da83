"""A recorded round as the socket would have sent it to a spectator."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from games.engine.moves import Play
from games.engine.record import RoundRecord
from games.engine.rules import Rules
from games.engine.scoring import Result
from games.live import entries as e
from games.live import protocol, public
from games.live.fold import apply
from games.live.policy import UNATTENDED
from games.live.table import Seat, Table
from games.study.steps import Step, steps


class Playback(Struct, frozen=True):
    snapshot: protocol.Snapshot  # at "Go"
    events: list[protocol.Event]


def playback(
    rules: Rules,
    seats: Sequence[Seat],
    earlier: Sequence[Result],
    record: RoundRecord,
    nertz_sizes: Sequence[int | None],
) -> Playback:
    opened = e.Opened(0, e.LOG_VERSION, "replay", rules, len(seats), players=(), seed="")
    present = tuple(map(_as_present, seats))
    table = Table(
        opened, UNATTENDED, rules, len(seats), 0, 0, seats=present, number=len(earlier), results=tuple(earlier)
    )
    table = apply(apply(table, e.Dealt(0, tuple(record.piles), tuple(nertz_sizes))), e.Go(0))
    snapshot = protocol.Snapshot(table.seq, None, "", public.table_view(table, 0))
    assert table.round
    events = []
    for step in steps(table.round, record.events):
        entry = _entry(step, seats)
        before, table = table, apply(table, entry)
        events.append(public.event(before, entry, table))
    return Playback(snapshot, events)


def _as_present(seat: Seat) -> Seat:
    """Or its people would be shown as away."""
    return replace(seat, sitters=tuple(replace(sitter, connection="replay") for sitter in seat.sitters))


def _entry(step: Step, seats: Sequence[Seat]) -> e.Entry:
    t, seat, move = step.event.t, step.event.seat, step.event.move
    if move is None or seat is None:
        return e.Rotated(t, counted=True) if step.event.do == "rotate" else e.Stalled(t)
    by = (step.event.by or 0) if seats[seat].is_pair else 0
    return e.LostRace(t, seat, move, by) if step.lost_race and isinstance(move, Play) else e.Moved(t, seat, move, by=by)
