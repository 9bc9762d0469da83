"""The part of the fold that says who sits where."""

from typing import Any

from msgspec.structs import replace

from games.bots.profile import Profile
from games.engine.rules import MAX_SEATS
from games.engine.tuples import replaced
from games.live import entries as e
from games.live.protocol import Denied
from games.live.table import Seat, Sitter, Table


def apply(table: Table, entry: e.SeatEntry) -> Table:
    return with_open_asks(_with_a_host(_seated(table, entry)))


def add(table: Table, player: e.Person | e.NamedBot, at: int) -> Table:
    if isinstance(player, e.Person):
        return _with_a_host(_in_a_new_seat(table, Sitter(player, away_since=at)))
    return replace(table, seats=(*table.seats, Seat(player.name, _free_backs(table)[-1], bot=player.profile)))


def for_next_round(seat: Seat, at: int, dealt_in: bool) -> Seat:
    sitters = tuple(replace(sitter, ready=False) for sitter in seat.sitters)
    if seat.successor:
        sitters = (*sitters, Sitter(seat.successor, away_since=at))
        seat = replace(seat, name=_name_of(sitters), bot=None, successor=None, edges=())
    return replace(seat, sitters=sitters, played_as=None, sits_out=not dealt_in)


def with_somebody_to_play(table: Table) -> Table:
    """Bots do not play on by themselves: if all the people sat the round out, the next deal waits for them."""
    if not all(seat.sits_out or seat.bot for seat in table.seats):
        return table
    return replace(table, seats=tuple(seat if seat.bot else replace(seat, sits_out=False) for seat in table.seats))


def without_the_unready(table: Table) -> Table:
    """In the waiting room. Of a pair, whoever is ready plays alone."""
    for index, seat in reversed(list(enumerate(table.seats))):
        ready = tuple(sitter for sitter in seat.sitters if sitter.ready)
        table = _with_sitters(table, index, ready) if ready else _without_seat(table, index)
    return _with_a_host(replace(table, size=len(table.seats)))


def replace_person(table: Table, user: int, person: e.Person) -> Table:
    def new_id(old: int) -> int:
        return person.id if old == user else old

    if place := table.find(user):
        table = sitter_changed(table, *place, person=person)
    elif place := table.find_held_or_awaited(user):
        table = _seat_changed(table, place[0], successor=person)
    return replace(
        table,
        asks=tuple(replace(ask, of=new_id(ask.of)) for ask in _without_ask(table, user).asks),
        host=table.host and new_id(table.host),
        owner=table.owner and new_id(table.owner),
        barred=tuple(map(new_id, table.barred)),
        participants=tuple(replace(one, user=new_id(one.user)) for one in table.participants),
        movers=tuple(map(new_id, table.movers)),
    )


def sitter_changed(table: Table, seat: int, by: int, **changes: Any) -> Table:
    sitters = table.seats[seat].sitters
    return _with_sitters(table, seat, replaced(sitters, by, replace(sitters[by], **changes)))


def why_not_partners(table: Table, user: int, of: int) -> Denied | None:
    """Why the user cannot come to share the seat of this other one."""
    if not table.policy.hosted:
        return Denied.NOT_AT_THIS_TABLE
    if user in table.barred:
        return Denied.REMOVED
    if table.stage == "finished":
        return Denied.NOT_NOW
    if (index := table.seat_of(of)) is None or user == of or (seat := table.seats[index]).left:
        return Denied.NO_SUCH_SEAT
    own = table.find_held_or_awaited(user)
    if seat.is_pair or seat.successor or (own and table.seats[own[0]].is_pair):
        return Denied.HAS_A_PARTNER
    if own and table.stage != "waiting":
        return Denied.ALREADY_SEATED
    return Denied.LAST_ROUND if table.in_last_round else None


def with_open_asks(table: Table) -> Table:
    """Drops the requests that could no longer be accepted."""
    if not table.asks:
        return table
    return replace(table, asks=tuple(ask for ask in table.asks if not why_not_partners(table, ask.person.id, ask.of)))


def _seated(table: Table, entry: e.SeatEntry) -> Table:
    match entry:
        case e.Sat() if entry.seat == len(table.seats):
            return add(_without_ask(table, entry.person.id), entry.person, entry.at)
        case e.BotSet() if entry.seat == len(table.seats):
            return add(table, entry.bot, entry.at)
        case e.Sat():
            return _seat_changed(table, entry.seat, successor=entry.person, nertz_size=None)
        case e.BotSet():
            seat = table.seats[entry.seat]
            played_as = seat.played_as or (e.NamedBot(seat.name, seat.bot) if table.results and seat.bot else None)
            return _seat_changed(
                table, entry.seat, name=entry.bot.name, bot=entry.bot.profile, played_as=played_as, edges=()
            )
        case e.Asked():
            return replace(table, asks=(*_without_ask(table, entry.person.id).asks, entry))
        case e.AskDropped():
            return _without_ask(table, entry.user)
        case e.Paired():
            return _paired(table, entry)
        case e.Split():
            first, second = table.seats[entry.seat].sitters
            return _in_a_new_seat(_with_sitters(table, entry.seat, (first,)), second)
        case e.Connected():
            table = table if table.people else replace(table, attended_since=entry.at)
            person = replace(table.seats[entry.seat].sitters[entry.by].person, name=entry.name)
            here = {"person": person, "connection": entry.connection, "absent": False, "left": False}
            return sitter_changed(table, entry.seat, entry.by, **here)
        case e.Away():
            away = {"connection": None, "away_since": entry.at, "lapsed": entry.lapsed}
            return sitter_changed(table, entry.seat, entry.by, **away)
        case e.Absent():
            return sitter_changed(table, entry.seat, entry.by, absent=True)
        case e.Readied():
            table = replace(table, first_ready_at=table.first_ready_at or entry.at)
            return sitter_changed(table, entry.seat, entry.by, ready=True)
        case e.SatOut():
            return _seat_changed(table, entry.seat, sits_out=entry.out)
        case e.Readmitted():
            return replace(table, barred=tuple(user for user in table.barred if user != entry.user))
        case e.Left() | e.Removed():
            return _left(table, entry)


def _paired(table: Table, entry: e.Paired) -> Table:
    if table.stage != "waiting":
        return _seat_changed(table, entry.seat, successor=entry.person)
    own_seat = table.seat_of(entry.person.id)
    sitter = table.sitter(entry.person.id) or Sitter(entry.person, away_since=entry.at)
    table = _with_sitters(table, entry.seat, (*table.seats[entry.seat].sitters, sitter))
    return table if own_seat is None else _without_seat(table, own_seat)


def _left(table: Table, entry: e.Left | e.Removed) -> Table:
    seat = table.seats[entry.seat]
    sitter = seat.sitters[entry.by] if entry.by < len(seat.sitters) else None
    if person := sitter.person if sitter else seat.successor:
        table = _without_ask(table, person.id)
        if isinstance(entry, e.Removed):
            table = replace(table, barred=(*table.barred, person.id))
    if seat.successor and not sitter:
        return _seat_changed(table, entry.seat, successor=None)
    is_not_awaited = table.policy.summoned and table.stage == "waiting" and isinstance(entry, e.Removed)
    if is_not_awaited or (table.policy.hosted and (table.stage == "waiting" or entry.seat >= len(table.match_seats))):
        staying = tuple(other for other in seat.sitters if other is not sitter)
        if seat.successor:  # The partner of a latecomer need not wait for a deal to have the seat.
            staying = (Sitter(seat.successor, away_since=entry.at),)
            table = _seat_changed(table, entry.seat, successor=None)
        return _with_sitters(table, entry.seat, staying) if staying else _without_seat(table, entry.seat)
    gone = {"connection": None, "away_since": entry.at, "lapsed": False, "left": True, "ready": False}
    return sitter_changed(table, entry.seat, entry.by, parted=isinstance(entry, e.Removed) and entry.parted, **gone)


def _seat_changed(table: Table, index: int, **changes: Any) -> Table:
    return replace(table, seats=replaced(table.seats, index, replace(table.seats[index], **changes)))


def _with_sitters(table: Table, index: int, sitters: tuple[Sitter, ...]) -> Table:
    """A seat is named after its people, and has a stand-in while all of them are gone."""
    deserted = table.policy.stand_ins and all(sitter.gone for sitter in sitters)
    stand_in = Profile(level=max(sitter.person.level for sitter in sitters)) if deserted else None
    return _seat_changed(table, index, sitters=sitters, name=_name_of(sitters), bot=stand_in)


def _in_a_new_seat(table: Table, sitter: Sitter) -> Table:
    free, preferred = _free_backs(table), sitter.person.back
    seat = Seat("", preferred if preferred is not None and preferred in free else free[0])
    return _with_sitters(replace(table, seats=(*table.seats, seat)), len(table.seats), (sitter,))


def _without_seat(table: Table, index: int) -> Table:
    return replace(table, seats=table.seats[:index] + table.seats[index + 1 :], started=False)


def _without_ask(table: Table, user: int) -> Table:
    return replace(table, asks=tuple(ask for ask in table.asks if ask.person.id != user))


def _name_of(sitters: tuple[Sitter, ...]) -> str:
    return " & ".join(sitter.person.name for sitter in sitters)


def _free_backs(table: Table) -> list[int]:
    return [back for back in range(MAX_SEATS) if all(seat.back != back for seat in table.seats)]


def _with_a_host(table: Table) -> Table:
    """The host stays until they leave or have been away too long; then somebody who is here takes over.

    The owner takes over again as soon as they are back.
    """
    candidates = [sitter for sitter in table.sitters if not (sitter.gone and table.policy.stand_ins)]
    for user in (table.owner, table.host):
        if any(sitter.person.id == user for sitter in candidates):
            return replace(table, host=user)
    successor = min(candidates, key=lambda sitter: not sitter.connection, default=None)
    return replace(table, host=successor.person.id if successor else None)
