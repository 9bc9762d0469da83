"""What a table does by itself, and when. Deadlines follow from the state, so any replica may act on one."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from games.engine import jam
from games.engine.cards import shuffled_deck
from games.engine.rules import MIN_SEATS
from games.live import entries as e
from games.live.table import Table

MINUTE = 60_000
COUNTDOWN_MS = 3000
CONFIRM_MS = 30_000
SUMMONS_MS = 2 * 24 * 60 * MINUTE  # in case nobody ever tells a summoned table to start
STAND_IN_MS = 30_000
READY_MS = 20_000  # how long the others wait after the first is ready
HURRIED_BREAK_MS = 30_000
WAITING_ROOM_ABSENCE_MS = 3 * MINUTE
INTERRUPTION_MS = 10 * MINUTE
GRACE_MS = 10 * MINUTE  # after a table's closing time, to play out a round that was dealt before it
ABANDON_MS = 30 * MINUTE
IDLE_MS = 120 * MINUTE
IDLE_ROUNDS = 2
MAX_ENTRIES = 200_000  # a hundred eight-seat rounds make about half of this

Deadline = tuple[int, Callable[[int], e.Entry] | None]  # when, and what then; None is the deal


def next_deadline(table: Table) -> int | None:
    return min((when for when, _ in _deadlines(table)), default=None)


def overdue(table: Table, at: int, *, chance: Random) -> e.Entry | None:
    """The entry for the earliest deadline that has passed."""
    passed = [deadline for deadline in _deadlines(table) if deadline[0] <= at]
    if not passed:
        return None
    _, make = min(passed, key=lambda deadline: deadline[0])
    if make:
        return make(at)
    prepared = table.opened.deals[table.number :]
    decks, sizes = list(prepared[0] if prepared else ()), table.next_nertz_sizes
    decks += (shuffled_deck(chance) for _ in sizes[len(decks) :])
    return e.Dealt(at, tuple(decks[seat] if size else () for seat, size in enumerate(sizes)), sizes)


def waits_until(table: Table) -> int | None:
    """The end of the wait that players see counting down."""
    if table.pause:
        return None
    if table.stage == "countdown":
        return table.since + COUNTDOWN_MS
    if table.stage == "waiting" and table.policy.confirmed and not table.policy.summoned:
        return table.since + CONFIRM_MS
    if table.stage != "scores":
        return None
    limits = [table.first_ready_at + READY_MS] if table.first_ready_at else []
    if table.policy.hurried:
        limits.append(max(table.since, table.attended_since) + HURRIED_BREAK_MS)
    return min(limits, default=None)


def _deadlines(table: Table) -> Iterator[Deadline]:
    if table.stage == "finished":
        return
    people = table.people
    if table.stage == "waiting" and table.policy.summoned:
        yield from _gathering(table, people)
        return
    yield from _closing(table, people)
    if table.stage == "waiting":
        yield from _waiting(table, people)
    if not people:
        return
    yield from _absences(table)
    if table.pause:
        return
    if table.stage == "playing" and not table.policy.coached:
        yield _jam(table)
    elif table.stage == "countdown":
        yield table.since + COUNTDOWN_MS, e.Go
    elif table.stage == "scores":
        out = table.sitting_out
        if all(seat.ready or seat.bot or index in out for index, seat in enumerate(table.seats)):
            yield table.at, None
        elif until := waits_until(table):
            yield until, None


def _closing(table: Table, people: list[int]) -> Iterator[Deadline]:
    if table.seq >= MAX_ENTRIES:
        yield table.at, partial(e.Closed, ending="expired")
    if table.policy.hurried and (table.idle_rounds >= IDLE_ROUNDS or _is_called_off(table)):
        yield table.at, partial(e.Closed, ending="abandoned")
    if table.policy.resumable and table.stage in ("countdown", "playing"):
        # The round is scored as it stands, when the table's time is up or its player has been gone too long.
        if table.opened.closes_at:
            yield table.opened.closes_at + GRACE_MS, e.Stalled
        if table.pause:
            yield table.since + INTERRUPTION_MS, e.Stalled
    elif table.opened.closes_at:
        yield table.opened.closes_at, partial(e.Closed, ending="expired")
    elif people:
        yield table.at + IDLE_MS, partial(e.Closed, ending="expired")
    else:
        persons = [seat for seat in table.seats if seat.person]
        # Nobody is expected back at an empty waiting room, or at a hurried match from which all are gone.
        over = all((seat.left or seat.bot) and table.policy.hurried for seat in persons)
        fault = persons and max(table.sitters, key=lambda sitter: sitter.away_since).lapsed
        yield table.at + (0 if over else ABANDON_MS), partial(e.Closed, ending="interrupted" if fault else "abandoned")


def _is_called_off(table: Table) -> bool:
    """Whether so many have left without a move that the match could only end void."""
    out = [person for person in table.participants if not person.rounds_played and table.seats[person.seat].left]
    return bool(out) and len(table.participants) - len(out) < 2


def _waiting(table: Table, people: list[int]) -> Iterator[Deadline]:
    persons = [seat for seat in table.seats if seat.person]
    if table.policy.confirmed:
        refused = any(seat.left for seat in persons)
        yield table.at if refused else table.since + CONFIRM_MS, partial(e.Closed, ending="unconfirmed")
        start = all(seat.ready for seat in persons)
    else:
        complete = len(table.seats) == table.size and all(sitter.connection for sitter in table.sitters)
        start = table.started or (table.opened.auto_start and complete)
    if start and people and len(table.seats) >= MIN_SEATS:
        yield table.at, None


def _gathering(table: Table, people: list[int]) -> Iterator[Deadline]:
    if people and len(table.seats) >= MIN_SEATS and all(seat.ready for seat in table.seats):
        yield table.at, None
    wait_ms = 0 if table.seq >= MAX_ENTRIES else ABANDON_MS if table.started else SUMMONS_MS
    yield table.at + wait_ms, partial(e.Closed, ending="expired")


def _absences(table: Table) -> Iterator[Deadline]:
    """Somebody is here, and should not be kept waiting."""
    for index, seat in enumerate(table.seats):
        for by, sitter in enumerate(seat.sitters):
            if not sitter.connection and table.policy.stand_ins:
                since = max(sitter.away_since, table.attended_since)
                if not sitter.gone:
                    yield since + STAND_IN_MS, partial(e.Absent, seat=index, by=by)
                elif table.stage == "waiting" and table.policy.hosted:
                    yield since + WAITING_ROOM_ABSENCE_MS, partial(e.Left, seat=index, by=by)


def _jam(table: Table) -> Deadline:
    round, people, bots = table.round, table.people_with_cards, table.bots
    assert round
    warned_at = round.lull.warned_at
    if warned_at is None:
        return table.t_zero + jam.jammed_from(round, people, bots), e.Warned
    counted = jam.is_counted(round, people, bots, warned_at)
    jam_at = table.t_zero + warned_at + jam.WARNING_MS
    return jam_at, e.Stalled if counted and jam.stalls(round) else partial(e.Rotated, counted=counted)
