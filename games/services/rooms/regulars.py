"""Somebody who comes back to a room on another evening gets the partner and the head start that they had last time."""

from typing import NamedTuple

from accounts.blocks import kept_apart
from accounts.models import User
from games.live import decide, entries
from games.live import table as live
from games.models import Room, Table, TableSeat


class LastTime(NamedTuple):
    partner_id: int | None = None
    nertz_size: int | None = None


def last_time(room: Room, user: User, usual_size: int) -> LastTime:
    """It is empty once they have played this evening. A head start lapses if the rules' own pile has changed."""
    seat = _seat_on_an_earlier_evening(room, user.pk)
    if seat is None:
        return LastTime()
    nertz_size = seat.nertz_size if seat.table.rules.nertz_size == usual_size else None
    return LastTime(_partner_at(seat, room, user), nertz_size)


def last_time_at(table: Table, user: User) -> LastTime:
    if table.room is None or table.number == 1:
        return LastTime()
    return last_time(table.room, user, table.rules.nertz_size)


def sit(state: live.Table, at: int, *, person: entries.Person, partner_id: int | None) -> decide.Decision:
    """As `decide.sit`, but with their partner if that one waits alone. A seat must be free, so that they can split."""
    decision = decide.sit(state, at, person=person)
    if partner_id is None or state.stage != "waiting" or not isinstance(decision, entries.Sat):
        return decision
    index = state.seat_of(partner_id)
    return decision if index is None or state.seats[index].is_pair else entries.Paired(at, index, person)


def give_head_start(state: live.Table, at: int, *, user: int, nertz_size: int) -> decide.Decision:
    """Not to a pair, whose seat got it when the first of them sat down."""
    own = state.seat_of(user)
    if own is None or state.stage != "waiting" or state.seats[own].is_pair:
        return None
    sizes = tuple(nertz_size if index == own else seat.nertz_size for index, seat in enumerate(state.seats))
    return entries.HeadStartsSet(at, sizes, state.even_out)


def _seat_on_an_earlier_evening(room: Room, user_id: int) -> TableSeat | None:
    """The last one that they played in this room, unless that was this evening."""
    played = TableSeat.objects.filter(user=user_id, table__room=room, table__rounds_played__gt=0)
    seat = played.select_related("table").order_by("table__number").last()
    return seat if seat and seat.table.created_at < room.evening_began_at else None


def _partner_at(seat: TableSeat, room: Room, user: User) -> int | None:
    """The id of whoever shared the seat, unless they have played without this user since, or a block parts them."""
    other = seat.table.seats.filter(index=seat.index).exclude(pk=seat.pk).first()
    if other is None or other.user_id is None or kept_apart([user.pk, other.user_id]):
        return None
    return other.user_id if _seat_on_an_earlier_evening(room, other.user_id) == other else None
