"""A table's state is this fold over its log. It trusts each entry: `decide` and `deadlines` have judged it."""

from collections.abc import Iterable
from functools import reduce

from msgspec.structs import replace

from games.engine import scoring
from games.engine.round import Round, deal, make_move, rotate, stall
from games.engine.tuples import replaced
from games.live import conduct, head_starts, seating
from games.live import entries as e
from games.live.policy import version_1_policy
from games.live.table import Pause, Table
from games.live.verdict import Conduct


def fold(entries: Iterable[e.Entry]) -> Table:
    log = iter(entries)
    return reduce(apply, log, opened(next(log)))


def opened(entry: e.Entry) -> Table:
    if not isinstance(entry, e.Opened) or entry.version > e.LOG_VERSION:
        raise ValueError("this log was not started in a format that this version reads")
    if (policy := entry.policy) is None:
        policy = version_1_policy(entry.kind)
        entry = replace(entry, fixed_rounds=policy.resumable)
    table = Table(
        entry, policy, entry.rules, entry.size, at=entry.at, since=entry.at, barred=entry.barred, owner=entry.owner
    )
    for player in entry.players:
        table = seating.add(table, player, entry.at)
        if isinstance(player, e.Person) and (partner := entry.partners.get(player.id)):
            table = seating.apply(table, e.Paired(entry.at, len(table.seats) - 1, partner))
    table = head_starts.given(replace(table, even_out=entry.even_out), entry.head_starts)
    return _going_on(table, entry.earlier) if entry.earlier else table


def apply(table: Table, entry: e.Entry) -> Table:
    if table.stage == "playing":
        played_ms = min(entry.at - table.at, conduct.LONGEST_SILENCE_MS)
        table = replace(table, uncounted_ms=table.uncounted_ms + played_ms)
    return replace(_changed(table, entry), at=entry.at, seq=table.seq + 1)


def _going_on(table: Table, earlier: tuple[scoring.Result, ...]) -> Table:
    people = [(sitter.person.id, index) for index, seat in enumerate(table.seats) for sitter in seat.sitters]
    participants = tuple(Conduct(user, seat, rounds_played=len(earlier)) for user, seat in people)
    return replace(table, number=len(earlier), results=earlier, participants=participants)


def _changed(table: Table, entry: e.Entry) -> Table:
    if isinstance(entry, e.PlayEntry):
        return _played(table, entry)
    if isinstance(entry, e.SeatEntry):
        return _attended(conduct.seats_changed(seating.apply(table, entry)), entry)
    match entry:
        case e.Timed():
            return seating.sitter_changed(table, entry.seat, entry.by, even_ms=entry.even_ms)
        case e.Replaced():
            return seating.replace_person(table, entry.user, entry.person)
        case e.RulesSet():
            table = replace(table, rules=entry.rules, size=entry.size)
            return head_starts.given(table, tuple(seat.nertz_size for seat in table.seats))
        case e.HeadStartsSet():
            # The wait for those who are not ready starts again, so that the host can finish.
            table = replace(table, even_out=entry.even_out, first_ready_at=table.first_ready_at and entry.at)
            return head_starts.given(table, entry.head_starts)
        case e.RoundLimitSet():
            agreed, rules = table.agreed_rules.max_rounds, replace(table.rules, max_rounds=entry.max_rounds)
            return replace(table, rules=rules, agreed_max_rounds=None if entry.max_rounds == agreed else agreed)
        case e.Started():
            return replace(seating.without_the_unready(table) if table.policy.summoned else table, started=True)
        case e.Dealt():
            return conduct.dealt(seating.with_open_asks(_dealt(table, entry)))
        case e.Go():
            return replace(_back(table, entry.at), stage="playing", since=entry.at, t_zero=entry.at - table.t)
        case e.Paused():
            return _paused(table, entry.at, table.clock(entry.at), by=entry.seat)
        case e.Resumed():
            return _resumed(table, entry.at)
        case e.Closed():
            return replace(table, stage="finished", pause=None, ending=entry.ending, t=table.clock(entry.at))
        case e.Opened():
            raise ValueError("a table opens only once")


def _played(table: Table, entry: e.PlayEntry) -> Table:
    round, t, actions = table.round, table.clock(entry.at), table.actions
    assert round
    if isinstance(entry, e.MoveEntry):
        actions = replaced(actions, entry.seat, actions[entry.seat] + 1)
        table = conduct.moved(table, entry.seat, entry.by)
    match entry:
        case e.Moved():
            moved = make_move(round, entry.seat, entry.move, t)
            assert isinstance(moved, Round), f"the log holds an illegal move: {moved}"
            round = moved
        case e.Voted():
            round = replace(round, lull=replace(round.lull, votes=(*round.lull.votes, entry.seat)))
        case e.Warned():
            round = replace(round, lull=replace(round.lull, warned_at=t))
        case e.Rotated():
            round = rotate(round, t, counted=entry.counted)
        case e.Stalled():
            round = stall(round)
    table = replace(table, round=round, t=t, actions=actions)
    return table if round.end == "open" else _scored(table, scoring.result(round), entry.at)


def _scored(table: Table, result: scoring.Result, at: int) -> Table:
    played = any(table.actions[seat] for seat in table.people_with_cards)
    table = replace(_back(table, at), idle_rounds=0 if played else table.idle_rounds + 1)
    table = replace(table, results=(*table.results, result), stage="scores", since=at, pause=None)
    last = table.opened.fixed_rounds and table.number >= table.rules.max_rounds
    if last or scoring.winner(table.rules, table.results) is not None:
        return replace(table, stage="finished", ending="played")
    return seating.with_somebody_to_play(head_starts.after_round(table))


def _dealt(table: Table, entry: e.Dealt) -> Table:
    sizes = entry.nertz_sizes or table.next_nertz_sizes
    return replace(
        table,
        seats=tuple(
            seating.for_next_round(seat, entry.at, bool(deck))
            for seat, deck in zip(table.seats, entry.decks, strict=True)
        ),
        results=tuple(result.widened(len(table.seats)) for result in table.results),
        stage="countdown",
        since=entry.at,
        first_ready_at=None,
        number=table.number + 1,
        round=deal(table.rules, entry.decks, sizes),
        nertz_sizes=sizes,
        t=0,
        actions=(0,) * len(table.seats),
        away_ms=0,
    )


def _attended(table: Table, entry: e.SeatEntry) -> Table:
    """A round pauses when the last person goes, and goes on when the first comes back."""
    if table.people:
        return _resumed(table, entry.at) if table.pause and table.pause.by is None else table
    if table.stage in ("countdown", "playing") and not table.pause:
        # The time that a dead server took to come back was not play.
        if isinstance(entry, e.Away) and entry.lapsed:
            return _paused(_back(table, table.at), entry.at, table.t, by=None)
        t = table.clock(entry.at)
        cards_seen = table.stage == "playing" or t > 0
        return _paused(
            replace(table, away_from=table.away_from or entry.at) if cards_seen else table, entry.at, t, None
        )
    return table


def _back(table: Table, at: int) -> Table:
    """Ends a time away, if there is one."""
    if table.away_from is None:
        return table
    return replace(table, away_ms=table.away_ms + at - table.away_from, away_from=None)


def _paused(table: Table, at: int, t: int, by: int | None) -> Table:
    stage = "countdown" if table.stage == "playing" else table.stage
    return replace(table, pause=Pause(by), stage=stage, since=at, t=t)


def _resumed(table: Table, at: int) -> Table:
    return replace(table, pause=None, since=at, first_ready_at=table.first_ready_at and at)
