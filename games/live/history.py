"""What is kept of a log once it has expired: its rounds as in the match record, and how each seat was played."""

from collections.abc import Sequence

from msgspec import Struct

from games.engine.record import Event, Record, RoundRecord, SeatRecord
from games.engine.scoring import Result
from games.live import entries as e
from games.live.fold import apply, opened
from games.live.table import Table

# A table with a bot is never silent for longer, unless the server is down; and that is held against nobody.
LONGEST_SILENCE_MS = 5000


class PlayedRound(Struct, frozen=True):
    record: RoundRecord
    result: Result
    duration_ms: int
    ended_at: int
    by_bot: tuple[int, ...]  # the seats at which a bot made any move


class Conduct(Struct):
    moved: bool = False  # the person made a move themselves
    stand_in_ms: int = 0  # of play


class History(Struct, frozen=True):
    table: Table
    started_at: int | None
    rounds: list[PlayedRound]  # those that ended
    conduct: list[Conduct]  # for each seat, once there has been a deal

    def record(self) -> Record:
        seats = tuple(SeatRecord(seat.name) for seat in self.table.seats)
        return Record(seats, tuple(round.record for round in self.rounds), self.table.rules)


def history(entries: Sequence[e.Entry]) -> History:
    table = opened(entries[0])
    started_at = None
    rounds: list[PlayedRound] = []
    conduct: list[Conduct] = []
    events: list[Event] = []
    by_bot: set[int] = set()
    for entry in entries[1:]:
        before, table = table, apply(table, entry)
        if before.stage == "playing":
            _count_stand_ins(conduct, before, entry.at)
        if isinstance(entry, e.Dealt):
            started_at = started_at or entry.at
            conduct = conduct or [Conduct() for _ in table.seats]
            decks, events, by_bot = tuple(" ".join(deck) for deck in entry.decks), [], set()
        elif isinstance(entry, e.Moved | e.LostRace):
            events.append(Event.of(table.t, entry.seat, entry.move))
            if table.seats[entry.seat].bot:
                by_bot.add(entry.seat)
            else:
                conduct[entry.seat].moved = True
        elif isinstance(entry, e.Rotated | e.Stalled):
            events.append(Event(table.t, "rotate" if isinstance(entry, e.Rotated) else "stall"))
        if len(table.results) > len(before.results):
            record = RoundRecord(decks, tuple(events))
            rounds.append(PlayedRound(record, table.results[-1], table.t, entry.at, tuple(sorted(by_bot))))
    return History(table, started_at, rounds, conduct)


def _count_stand_ins(conduct: list[Conduct], table: Table, until: int) -> None:
    for seat, own in zip(table.seats, conduct, strict=True):
        if seat.person and seat.bot:
            own.stand_in_ms += min(until - table.at, LONGEST_SILENCE_MS)
