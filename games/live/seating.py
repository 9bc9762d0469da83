"""The part of the fold that says who sits where."""

from typing import Any

from msgspec.structs import replace

from games.bots.profile import Profile
from games.engine.rules import MAX_SEATS
from games.engine.tuples import replaced
from games.live import entries as e
from games.live.table import Seat, Table


def apply(table: Table, entry: e.SeatEntry) -> Table:
    return _with_a_host(_seated(table, entry))


def add(table: Table, player: e.Person | e.NamedBot, at: int) -> Table:
    free = [back for back in range(MAX_SEATS) if all(seat.back != back for seat in table.seats)]
    if isinstance(player, e.NamedBot):
        seat = Seat(player.name, free[-1], bot=player.profile)
    else:
        back = player.back if player.back is not None and player.back in free else free[0]
        seat = Seat(player.name, back, person=player, away_since=at)
    return _with_a_host(replace(table, seats=(*table.seats, seat)))


def for_next_round(seat: Seat, at: int) -> Seat:
    if seat.successor:
        return Seat(seat.successor.name, seat.back, person=seat.successor, away_since=at)
    return replace(seat, ready=False, played_as=None)


def replace_person(table: Table, user: int, person: e.Person) -> Table:
    def new_id(old: int) -> int:
        return person.id if old == user else old

    def new_seat(seat: Seat) -> Seat:
        if seat.person and seat.person.id == user:
            return replace(seat, person=person, name=person.name)
        return replace(seat, successor=person) if seat.successor and seat.successor.id == user else seat

    return replace(
        table,
        seats=tuple(map(new_seat, table.seats)),
        host=table.host and new_id(table.host),
        barred=tuple(map(new_id, table.barred)),
        participants=tuple(replace(one, user=new_id(one.user)) for one in table.participants),
        movers=tuple(map(new_id, table.movers)),
    )


def _seated(table: Table, entry: e.SeatEntry) -> Table:
    def changed(table: Table, **changes: Any) -> Table:
        return replace(table, seats=replaced(table.seats, entry.seat, replace(table.seats[entry.seat], **changes)))

    match entry:
        case e.Sat() if entry.seat == len(table.seats):
            return add(table, entry.person, entry.at)
        case e.BotSet() if entry.seat == len(table.seats):
            return add(table, entry.bot, entry.at)
        case e.Sat():
            return changed(table, successor=entry.person)
        case e.BotSet():
            seat = table.seats[entry.seat]
            played_as = seat.played_as or (e.NamedBot(seat.name, seat.bot) if table.results and seat.bot else None)
            return changed(table, name=entry.bot.name, bot=entry.bot.profile, played_as=played_as)
        case e.Connected():
            table = table if table.people else replace(table, attended_since=entry.at)
            return changed(table, connection=entry.connection, name=entry.name, bot=None, left=False)
        case e.Away():
            return changed(table, connection=None, away_since=entry.at, lapsed=entry.lapsed)
        case e.Absent():
            return changed(table, bot=_stand_in(table, entry.seat))
        case e.Readied():
            return changed(replace(table, first_ready_at=table.first_ready_at or entry.at), ready=True)
        case e.Left() | e.Removed():
            seat = table.seats[entry.seat]
            if isinstance(entry, e.Removed) and (person := seat.person or seat.successor):
                table = replace(table, barred=(*table.barred, person.id))
            if seat.successor:
                return changed(table, successor=None)
            if table.stage == "waiting" and table.policy.hosted:
                return replace(table, seats=table.seats[: entry.seat] + table.seats[entry.seat + 1 :], started=False)
            bot = _stand_in(table, entry.seat)
            return changed(table, connection=None, away_since=entry.at, lapsed=False, left=True, ready=False, bot=bot)


def _stand_in(table: Table, index: int) -> Profile | None:
    person = table.seats[index].person
    return Profile(level=person.level) if person and table.policy.stand_ins else None


def _with_a_host(table: Table) -> Table:
    """The host stays until they leave or a bot stands in; then somebody who is here takes over."""
    candidates = [(not seat.connection, seat.person.id) for seat in table.seats if seat.person and not seat.bot]
    if any(user == table.host for _, user in candidates):
        return table
    return replace(table, host=min(candidates, key=lambda candidate: candidate[0])[1] if candidates else None)
