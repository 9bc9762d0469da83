"""The real table and the real bots on a virtual clock. The same seed gives the same log."""

from collections.abc import Iterator, Sequence
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from games.bots.profile import Profile, name_for
from games.engine.rules import CLASSIC, Rules
from games.live import deadlines, decide
from games.live import entries as e
from games.live.bot_seats import BotSeats
from games.live.fold import apply, opened
from games.live.policy import UNATTENDED
from games.live.remote_seats import Line, RemoteSeats
from games.live.table import Table

BREAK_MS = 5000  # before an actor is ready for the next round


class Actor(Struct, frozen=True):
    """The log shows a person, whose moves a bot makes."""

    person: e.Person
    profile: Profile


class Distance(Struct, frozen=True):
    lines: Sequence[Line] = ()  # one for each seat; with none, the bots play on the server
    evened: bool = False  # as in ranked play


Cast = Sequence[Actor | e.NamedBot]
NO_DISTANCE = Distance()


def cast_of(profiles: Sequence[Profile]) -> list[Actor]:
    cast: list[Actor] = []
    for number, profile in enumerate(profiles, 1):
        cast.append(Actor(e.Person(number, name_for(profile, [actor.person.name for actor in cast])), profile))
    return cast


def play_match(cast: Cast, rules: Rules = CLASSIC, seed: str = "0", *, deals: Sequence[e.Deal] = ()) -> list[e.Entry]:
    """A whole match's log. A table needs somebody present, so cast at least one actor."""
    return [entry for entry, _ in steps(cast, rules, seed, deals=deals)]


def play_round(
    profiles: Sequence[Profile],
    rules: Rules = CLASSIC,
    seed: str = "0",
    deal: e.Deal | None = None,
    distance: Distance = NO_DISTANCE,
) -> Table:
    """The table after a match's first round: see its `results[0]`, and `t` for how long that took."""
    played = steps(cast_of(profiles), rules, seed, deals=[deal] if deal else (), distance=distance)
    return next(table for _, table in played if table.results)


def steps(
    cast: Cast, rules: Rules, seed: str, *, deals: Sequence[e.Deal] = (), distance: Distance = NO_DISTANCE
) -> Iterator[tuple[e.Entry, Table]]:
    """Each entry, with the table after it."""
    players = tuple(player.person if isinstance(player, Actor) else player for player in cast)
    first = e.Opened(0, e.LOG_VERSION, "simulation", rules, len(cast), players, seed, auto_start=True)
    first = replace(first, deals=tuple(deals), policy=replace(UNATTENDED, evened=distance.evened))
    return steps_from(first, [player.profile for player in cast], distance.lines)


def steps_from(
    first: e.Opened, profiles: Sequence[Profile], lines: Sequence[Line] = ()
) -> Iterator[tuple[e.Entry, Table]]:
    """Plays any table from its first entry, with a bot of each of these profiles at the seat of its index."""
    table, shuffler = opened(first), Random(first.seed)
    yield first, table
    while table.stage != "finished":
        if table.stage == "playing":
            seats = table.seats
            for entry, staged in _play(_staged(table, profiles), lines, shuffler):
                if staged.stage != "playing":  # The scores may have changed the seats' nertz piles.
                    seats = tuple(replace(new, bot=old.bot) for new, old in zip(staged.seats, seats, strict=True))
                table = replace(staged, seats=seats)
                yield entry, table
        else:
            entry = _arrival(table) or _timing(table, lines) or _next_deadline(table, shuffler)
            table = apply(table, entry)
            yield entry, table


def _staged(table: Table, profiles: Sequence[Profile]) -> Table:
    """The table with a bot in charge of every seat."""
    seats = tuple(replace(seat, bot=profile) for seat, profile in zip(table.seats, profiles, strict=True))
    return replace(table, seats=seats)


def _play(table: Table, lines: Sequence[Line], shuffler: Random) -> Iterator[tuple[e.Entry, Table]]:
    bots = RemoteSeats(table, lines) if lines else BotSeats()
    while table.stage == "playing":
        bots.see(table, table.at)
        deadline, seq = deadlines.next_deadline(table), table.seq
        assert deadline is not None
        while table.seq == seq and (at := bots.due()) is not None and at < deadline:
            for proposal in bots.act(at):
                if (entry := proposal(table, at)) and not isinstance(entry, str):
                    yield entry, (table := apply(table, entry))
        if table.seq == seq:
            entry = _next_deadline(table, shuffler)
            yield entry, (table := apply(table, entry))


def _arrival(table: Table) -> e.Entry | None:
    """Actors connect, and say that they are ready whenever the table asks."""
    asks = table.stage == "scores" or (table.stage == "waiting" and table.policy.confirmed)
    for index, seat in enumerate(table.seats):
        for by, sitter in enumerate(seat.sitters):
            if not sitter.connection:
                return e.Connected(table.at, index, f"actor-{sitter.person.id}", sitter.person.name, by)
            if asks and not sitter.ready:
                return e.Readied(max(table.at, table.since + BREAK_MS), index, by)
    return None


def _timing(table: Table, lines: Sequence[Line]) -> e.Entry | None:
    """What the server learns from the heartbeats of a line that it has not timed yet."""
    for index, line in enumerate(lines):
        connection, round_trip_ms = table.seats[index].connection or "", line.timed_by_server(table, index)
        entry = decide.time_line(table, table.at, connection=connection, round_trip_ms=round_trip_ms)
        if isinstance(entry, e.Timed):
            return entry
    return None


def _next_deadline(table: Table, shuffler: Random) -> e.Entry:
    entry = deadlines.overdue(table, max(deadlines.next_deadline(table) or 0, table.at), chance=shuffler)
    assert entry
    return entry
