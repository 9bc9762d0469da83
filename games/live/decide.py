"""Judges a request against the table as it is, and changes nothing.

Each function becomes a `Proposal` once its keyword arguments are bound. It gives the entry to append, a refusal,
or None when there is nothing to do.
"""

from collections.abc import Callable, Iterator

from games.bots.profile import Profile, name_for
from games.engine import jam, moves
from games.engine.moves import Illegal, Move
from games.engine.round import make_move
from games.engine.rules import MIN_SEATS
from games.live import entries as e
from games.live import lines
from games.live import protocol as p
from games.live.protocol import Denied, Refusal
from games.live.table import Sitter, Table

Decision = e.Entry | Refusal | None
Proposal = Callable[[Table, int], Decision]


def seat_command(
    table: Table, at: int, *, user: int | None, connection: str, command: p.MoveCommand | p.SeatCommand
) -> Decision:
    if (place := table.find(user)) is None:
        return Denied.NOT_SEATED
    seat, by = place
    if table.seats[seat].sitters[by].connection != connection:
        return Denied.NOT_IN_CONTROL
    match command:
        case p.Flip():
            return _move(table, at, seat, command.round, moves.Flip(), command.n, by)
        case p.Play():
            play = moves.Play(command.card, command.to, command.pile)
            return _move(table, at, seat, command.round, play, command.n, by)
        case p.Call():
            return _move(table, at, seat, command.round, moves.Call(), command.n, by)
        case p.Stuck():
            return _not_in_play(table, seat, command.round) or _vote(table, at, seat)
        case p.Ready():
            return _ready(table, at, seat, by, command.round)
        case p.SitOut():
            return sit_out(table, at, user=user, out=command.out)
        case p.Pause() | p.Resume() if not table.policy.pausable:
            return Denied.NOT_AT_THIS_TABLE
        case p.Pause():
            return Denied.NOT_NOW if table.pause or table.stage in ("waiting", "finished") else e.Paused(at, seat)
        case p.Resume():
            return e.Resumed(at) if table.pause else Denied.NOT_NOW


def host_command(table: Table, at: int, *, user: int | None, command: p.HostCommand) -> Decision:
    if not table.policy.hosted:
        return Denied.NOT_AT_THIS_TABLE
    if user is None or user != table.host:
        return Denied.NOT_HOST
    if isinstance(command, p.SetLastRound):
        return _set_last_round(table, at, command.round)
    if table.stage != "waiting" and not (table.stage == "scores" and isinstance(command, p.SetBot | p.SetHeadStarts)):
        return Denied.NOT_NOW
    taken = len(table.seats)
    match command:
        case p.Start():
            return e.Started(at) if taken >= MIN_SEATS else Denied.TOO_FEW_PLAYERS
        case p.AddBot():
            return _set_bot(table, at, taken, command.bot) if taken < table.size else Denied.TABLE_FULL
        case p.SetBot():
            is_bot = command.seat < taken and not table.seats[command.seat].person
            return _set_bot(table, at, command.seat, command.bot) if is_bot else Denied.NO_SUCH_SEAT
        case p.Remove():
            place = _place_to_clear(table, command)
            return Denied.NO_SUCH_SEAT if place is None or place == table.find(user) else e.Removed(at, *place)
        case p.SetRules():
            return e.RulesSet(at, command.rules, command.size) if command.size >= taken else Denied.TOO_MANY_PLAYERS
        case p.SetHeadStarts():
            even_out = table.even_out if command.even_out is None else command.even_out
            fits = len(command.nertz_sizes) <= taken
            return e.HeadStartsSet(at, command.nertz_sizes, even_out) if fits else Denied.NO_SUCH_SEAT


def bot_move(table: Table, at: int, *, seat: int, round: int, action: int, move: Move) -> Decision:
    """`action` numbers the bot's move, so that two hosts that both play it make it once."""
    if not (table.has_cards(seat) and table.seats[seat].bot) or table.actions[seat] != action:
        return Denied.NOT_IN_CONTROL
    return _move(table, at, seat, round, move, n=0, by=0)


def sit(table: Table, at: int, *, person: e.Person) -> Decision:
    """A free seat. In a match that is from the next deal, and failing a free one, a bot's."""
    if person.id in table.barred:
        return Denied.REMOVED
    if table.find_held_or_awaited(person.id):
        return Denied.ALREADY_SEATED
    if not table.policy.hosted:
        return Denied.NOT_AT_THIS_TABLE
    if table.stage == "finished":
        return Denied.NOT_NOW
    if table.in_last_round:
        return Denied.LAST_ROUND
    if len(table.seats) < table.size:
        return e.Sat(at, len(table.seats), person)
    bots = [index for index, seat in enumerate(table.seats) if not seat.person and not seat.successor]
    return e.Sat(at, bots[0], person) if bots and table.stage != "waiting" else Denied.TABLE_FULL


def sit_out(table: Table, at: int, *, user: int | None, out: bool) -> Decision:
    """A seat steps out between rounds, and may ask at any time to be dealt in again."""
    if (seat := table.seat_of(user)) is None or user in table.barred:
        return Denied.NOT_SEATED
    if not table.policy.hosted:
        return Denied.NOT_AT_THIS_TABLE
    if table.seats[seat].sits_out == out:
        return None
    if table.stage == "finished" or (out and table.stage != "scores"):
        return Denied.NOT_NOW
    if out and seat >= len(table.match_seats):
        return Denied.NOT_DEALT_IN_YET
    if out and sum(not other.sits_out for other in table.seats) <= MIN_SEATS:
        return Denied.TOO_FEW_DECKS
    return e.SatOut(at, seat, out)


def connect(table: Table, at: int, *, user: int | None, name: str, connection: str, if_vacant: bool) -> Decision:
    """Takes control of the user's seat. With `if_vacant`, never from another connection or after they left."""
    if (place := table.find(user)) is None:
        return Denied.NOT_SEATED
    if user in table.barred:
        return Denied.REMOVED
    seat, by = place
    sitter = table.seats[seat].sitters[by]
    is_declined = if_vacant and (sitter.connection or sitter.left)
    if table.stage == "finished" or sitter.connection == connection or is_declined:
        return None
    return e.Connected(at, seat, connection, name, by)


def disconnect(table: Table, at: int, *, connection: str, lapsed: bool = False) -> Decision:
    for seat, by, _ in _controlled_by(table, connection):
        if table.stage != "finished":
            return e.Away(at, seat, lapsed, by)
    return None


def time_line(table: Table, at: int, *, connection: str, round_trip_ms: int) -> Decision:
    if not table.policy.evened or table.stage == "finished":
        return None
    even_ms = lines.asked_of_others(round_trip_ms)
    for seat, by, sitter in _controlled_by(table, connection):
        if abs(even_ms - sitter.even_ms) >= lines.STEP_MS:
            return e.Timed(at, seat, even_ms, by)
    return None


def leave(table: Table, at: int, *, user: int | None) -> Decision:
    if (place := table.find_held_or_awaited(user)) is None:
        return Denied.NOT_SEATED
    sitter = table.sitter(user)
    return None if table.stage == "finished" or (sitter and sitter.left) else e.Left(at, *place)


def expel(table: Table, at: int, *, user: int) -> Decision:
    """A moderator's removal: the user cannot come back to this table."""
    if (place := table.find_held_or_awaited(user)) is None:
        return Denied.NOT_SEATED
    return None if table.stage == "finished" or user in table.barred else e.Removed(at, *place)


def readmit(table: Table, at: int, *, host: int, user: int) -> Decision:
    if host != table.host:
        return Denied.NOT_HOST
    if table.stage != "waiting":
        return Denied.NOT_NOW
    return e.Readmitted(at, user) if user in table.barred else None


def replace_person(table: Table, at: int, *, user: int, person: e.Person) -> Decision:
    if user not in table.occupants and user not in table.barred:
        return None
    return Denied.ALREADY_SEATED if person.id in table.occupants - {user} else e.Replaced(at, user, person)


def close_if_alone(table: Table, at: int, *, user: int) -> Decision:
    """For a user who will never come back."""
    return None if table.occupants - {user} else close(table, at, ending="abandoned")


def close(table: Table, at: int, *, ending: p.Ending) -> Decision:
    return None if table.stage == "finished" else e.Closed(at, ending)


def start_without_absent(table: Table, at: int) -> Decision:
    """A summoned table starts with those who are ready, or closes if they can't make a match."""
    if table.stage != "waiting" or not table.policy.summoned:
        return Denied.NOT_NOW
    ready = [seat.sitters for seat in table.seats if any(sitter.ready for sitter in seat.sitters)]
    is_attended = any(sitter.ready and sitter.connection for sitter in table.sitters)
    return e.Started(at) if len(ready) >= MIN_SEATS and is_attended else e.Closed(at, "unconfirmed")


def call_off(table: Table, at: int) -> Decision:
    """Closes a table, but only before its first deal."""
    return Denied.NOT_NOW if table.number else close(table, at, ending="unconfirmed")


def wind_up(table: Table, at: int) -> Decision:
    """Makes the current round the last, whoever hosts. With nobody there to play it, the match ends as it stands."""
    if table.stage in ("waiting", "finished"):
        return Denied.NOT_NOW
    return _set_last_round(table, at, len(table.results) + 1) if table.people else e.Closed(at, "abandoned")


def _controlled_by(table: Table, connection: str) -> Iterator[tuple[int, int, Sitter]]:
    """The one whose controller this is, if any, after their seat and their place at it."""
    for index, seat in enumerate(table.seats):
        for by, sitter in enumerate(seat.sitters):
            if sitter.connection == connection:
                yield index, by, sitter


def _place_to_clear(table: Table, command: p.Remove) -> tuple[int, int] | None:
    if command.user is not None:
        return table.find(command.user)
    for index, seat in enumerate(table.seats):
        if index == command.seat if command.name is None else not seat.person and seat.name == command.name:
            return index, 0
    return None


def _not_in_play(table: Table, seat: int, round: int) -> Refusal | None:
    if round != table.number:
        return Denied.WRONG_ROUND
    if table.stage in ("scores", "finished"):
        return Illegal.ROUND_OVER
    if table.stage != "playing":
        return Denied.NOT_NOW
    return None if table.has_cards(seat) else Illegal.SITTING_OUT


def _move(table: Table, at: int, seat: int, round: int, move: Move, n: int, by: int) -> Decision:
    if refusal := _not_in_play(table, seat, round):
        return refusal
    assert table.round
    after = make_move(table.round, seat, move, table.clock(at))
    if after is Illegal.LOST_RACE and isinstance(move, moves.Play):
        return e.LostRace(at, seat, move, by)
    return after if isinstance(after, Illegal) else e.Moved(at, seat, move, n, by)


def _vote(table: Table, at: int, seat: int) -> Decision:
    assert table.round
    if not jam.may_vote(table.round, seat):
        return Denied.NOT_STUCK_YET
    return None if seat in table.round.lull.votes else e.Voted(at, seat)


def _ready(table: Table, at: int, seat: int, by: int, round: int) -> Decision:
    if round != table.number:
        return Denied.WRONG_ROUND
    if table.stage != "scores" and not (table.stage == "waiting" and table.policy.confirmed):
        return Denied.NOT_NOW
    return None if table.seats[seat].sitters[by].ready else e.Readied(at, seat, by)


def _set_last_round(table: Table, at: int, round: int | None) -> Decision:
    if table.stage in ("waiting", "finished"):
        return Denied.NOT_NOW
    if round is None:
        return e.RoundLimitSet(at, table.agreed_max_rounds) if table.agreed_max_rounds else None
    if round != len(table.results) + 1:
        return Denied.WRONG_ROUND
    return e.RoundLimitSet(at, round) if round < table.rules.max_rounds else None


def _set_bot(table: Table, at: int, index: int, profile: Profile) -> e.BotSet:
    others = [seat.name for other, seat in enumerate(table.seats) if other != index]
    return e.BotSet(at, index, e.NamedBot(name_for(profile, others), profile))
