"""Judges requests to share a seat and to stop sharing it, as `decide` does the others.

A seat is played by at most two people in a match, since its record names two. So a pair splits up only in the
waiting room; later, either can leave, and the seat stays theirs to come back to.
"""

from games.live import entries as e
from games.live.decide import Decision
from games.live.protocol import Denied
from games.live.seating import why_not_partners
from games.live.table import Table

MAX_ASKS = 4  # that one person has to answer at a time


def ask(table: Table, at: int, *, person: e.Person, of: int) -> Decision:
    """Takes the place of any earlier request by this person."""
    if refusal := why_not_partners(table, person.id, of):
        return refusal
    askers = [ask.person.id for ask in table.asks if ask.of == of]
    if person.id in askers:
        return None
    if table.asker(of, of=person.id):  # Each has asked the other.
        return accept(table, at, user=person.id, asker=of)
    return e.Asked(at, person, of) if len(askers) < MAX_ASKS else Denied.TOO_MANY_ASKS


def drop_ask(table: Table, at: int, *, user: int, asker: int) -> Decision:
    """The asker takes their request back, or the one who was asked says no."""
    is_theirs = any(ask.person.id == asker and user in (asker, ask.of) for ask in table.asks)
    return e.AskDropped(at, asker) if is_theirs else None


def accept(table: Table, at: int, *, user: int, asker: int) -> Decision:
    person, seat = table.asker(asker, of=user), table.seat_of(user)
    return e.Paired(at, seat, person) if person and seat is not None else Denied.NOT_ASKED


def pair(table: Table, at: int, *, user: int, first: int, second: int) -> Decision:
    """The host moves `second` to the seat of `first`: somebody from the waiting room, or somebody who has asked."""
    if user != table.host:
        return Denied.NOT_HOST
    if refusal := why_not_partners(table, second, first):
        return refusal
    seated, seat = table.sitter(second), table.seat_of(first)
    person = seated.person if seated else table.asker(second, of=first)
    return e.Paired(at, seat, person) if person and seat is not None else Denied.NOT_ASKED


def split(table: Table, at: int, *, user: int, partner: int) -> Decision:
    """Either of a pair, or the host, gives the second of them a free seat. `partner` is either of the two."""
    seat = table.seat_of(partner)
    if seat is None or not table.seats[seat].is_pair:
        return None
    if user != table.host and table.seat_of(user) != seat:
        return Denied.NOT_HOST
    if table.stage != "waiting":
        return Denied.NOT_NOW
    return e.Split(at, seat) if len(table.seats) < table.size else Denied.NO_SEAT_TO_SPLIT


def part(table: Table, at: int, *, users: frozenset[int]) -> Decision:
    """Keeps two people from sharing a seat, after a block. The one who came second to it gives it up."""
    if table.stage == "finished":
        return None
    for ask in table.asks:
        if {ask.person.id, ask.of} == users:
            return e.AskDropped(at, ask.person.id)
    for index, seat in enumerate(table.seats):
        if {person.id for person in seat.occupants} != users or seat.occupants[1].id in table.barred:
            continue
        if table.stage == "waiting":
            return e.Split(at, index) if len(table.seats) < table.size else e.Left(at, index, by=1)
        # Somebody who has only left could take the seat back.
        return e.Removed(at, index, by=1, parted=True) if seat.is_pair else e.Left(at, index, by=1)
    return None
