"""Which tables the lobby lists, and what each offers."""

from typing import Any, Literal

from django.db import transaction
from django.db.models import Prefetch, QuerySet
from django.dispatch import receiver

from accounts.models import User
from clubs.permissions import Visitor
from games.live.protocol import Denied
from games.models import Table, TableSeat
from games.services import chat, logs, news, seats
from games.services.access import listed_for
from games.services.casual import check_may_list
from games.services.rooms import door
from games.signals import table_copied

Offer = Literal["return", "sit", "next_round", "watch"]


def listing(user: Visitor) -> QuerySet[Table]:
    """Waiting tables first. The oldest lead, so that a new one moves no button from under a finger."""
    taken = Prefetch("seats", TableSeat.objects.select_related("user"))
    return listed_for(user).select_related("club", "host").prefetch_related(taken).order_by("-status", "created_at")


def offer(table: Table, user: Visitor) -> Offer:
    """What the visitor can do at a table of the listing."""
    taken = table.seats.all()
    if user.pk in table.barred:
        return "watch"
    if user.pk and any(seat.user_id == user.pk for seat in taken):
        return "return"
    if not table.kind.policy.hosted:
        return "watch"
    if table.status == Table.Status.WAITING:
        return "sit" if table.free_seats else "watch"
    has_room = table.free_seats or any(seat.user_id is None for seat in taken)
    in_last_round = table.rounds_played + 1 >= table.rules.max_rounds
    return "next_round" if has_room and not in_last_round else "watch"


def set_public(table: Table, host: User, public: bool) -> None:
    seats.require_host(table, host)
    with transaction.atomic():
        if public and not table.public:
            # Those who were dealt in agreed to a private match.
            seats.raise_for(None if table.status == Table.Status.WAITING else Denied.NOT_NOW)
            check_may_list(host, table.club)
            chat.keep_to_those_present(table)
        elif table.public and not public and table.room:
            state, _ = logs.state_of(table)
            left = {sitter.person.id for sitter in state.sitters if sitter.left}
            door.drop_uninvited(table.room, but=state.occupants - left)
        Table.objects.filter(id=table.id).update(public=public)
    news.tell_club(table.club_id, "lobby")
    news.tell_table(table.id, "room")


@receiver(table_copied)
def refresh_lobby(table: Table, **kwargs: Any) -> None:
    if table.is_public:
        news.tell_club(table.club_id, "lobby")
