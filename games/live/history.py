"""What is kept of a log once it has expired: its rounds, as in the match record."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from games.engine.record import Event, Record, RoundRecord, SeatRecord, record_of
from games.engine.round import NertzSizes
from games.engine.scoring import Result
from games.live import entries as e
from games.live.deadlines import INTERRUPTION_MS
from games.live.fold import apply, opened
from games.live.table import Table


class PlayedRound(Struct, frozen=True):
    record: RoundRecord
    nertz_sizes: NertzSizes
    result: Result
    duration_ms: int
    away_ms: int
    ended_at: int
    by_bot: tuple[int, ...]  # the seats at which a bot made any move

    def widened(self, seats: int) -> "PlayedRound":
        """For a table that has since grown to this many seats."""
        later = (None,) * (seats - len(self.nertz_sizes))
        record = replace(self.record, decks=self.record.decks + later)
        return replace(self, record=record, nertz_sizes=self.nertz_sizes + later, result=self.result.widened(seats))


class History(Struct):
    table: Table
    started_at: int | None = None
    rounds: list[PlayedRound] = []  # those that ended; the archive drops the ones that it has stored
    # Of the round in play:
    decks: tuple[str | None, ...] = ()
    events: list[Event] = []
    by_bot: set[int] = set()

    def add(self, entries: Iterable[e.Entry]) -> None:
        for entry in entries:
            ended = len(self.table.results)
            self.table = apply(self.table, entry)
            self._note(entry)
            if len(self.table.results) > ended:
                self._end_round()

    def numbered_rounds(self) -> Iterator[tuple[int, PlayedRound]]:
        return enumerate(self.rounds, len(self.table.results) - len(self.rounds) + 1)

    def record(self) -> Record:
        seats = [SeatRecord.of(seat.name, [one.person.name for one in seat.sitters]) for seat in self.table.match_seats]
        return record_of(self.table.rules, seats, self.rounds)

    def _note(self, entry: e.Entry) -> None:
        table = self.table
        if isinstance(entry, e.MoveEntry):
            # A seat may yet become a pair's, so `record_of` says who made the moves that name nobody.
            self.events.append(Event.of(table.t, entry.seat, entry.move, entry.by or None))
            if table.seats[entry.seat].bot:
                self.by_bot.add(entry.seat)
        elif isinstance(entry, e.Rotated | e.Stalled):
            self.events.append(Event(table.t, "rotate" if isinstance(entry, e.Rotated) else "stall"))
        elif isinstance(entry, e.Dealt):
            self.started_at = self.started_at or entry.at
            self.decks = tuple(" ".join(deck) or None for deck in entry.decks)
            self.rounds = [round.widened(len(entry.decks)) for round in self.rounds]

    def _end_round(self) -> None:
        table, record = self.table, RoundRecord(self.decks, tuple(self.events))
        result, by_bot = table.results[-1], tuple(sorted(self.by_bot))
        # A round waits for no longer than this, so any more was the server being down.
        away_ms = min(table.away_ms, INTERRUPTION_MS)
        self.rounds.append(PlayedRound(record, table.nertz_sizes, result, table.t, away_ms, table.at, by_bot))
        self.decks, self.events, self.by_bot = (), [], set()


def history(entries: Iterable[e.Entry]) -> History:
    log = iter(entries)
    table = opened(next(log))
    played = History(table, started_at=table.at if table.results else None)  # It may go on from a log that was lost.
    played.add(log)
    return played
