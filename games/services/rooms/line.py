"""The line for the next free seat in a room that is full, or playing its last round."""

from contextlib import suppress
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts.models import User
from clubs.permissions import Visitor
from clubs.scope import club_scope
from games.live import decide
from games.live.entries import Person
from games.live.protocol import Denied
from games.live.store import LogGone, StoreUnavailable
from games.models import RoomMember, Table
from games.models.inbox import Wording
from games.services import inbox, logs, news, seats, table_names
from games.signals import table_copied

LONGEST = 16
SEATED = Wording("seated_from_line", gettext_noop("A seat opened up, and it’s yours"))
NAME_TAKEN = Wording("name_taken_in_line", gettext_noop("A seat opened up, but somebody at the table has your name"))
NO_SEAT_NOW = (Denied.TABLE_FULL, Denied.LAST_ROUND, Denied.NOT_NOW)  # the last, as the match ends
NOBODY = Person(id=0, name="")


def waiting(table: Table) -> QuerySet[RoomMember]:
    """The first in line comes first."""
    in_line = RoomMember.objects.filter(room=table.room_id, in_line_since__isnull=False)
    return in_line.select_related("user").order_by("in_line_since", "pk")


def has_no_seat_now(table: Table) -> bool:
    return decide.sit(*logs.state_of(table), person=NOBODY) in NO_SEAT_NOW


def sit(table: Table, actor: User) -> None:
    """Takes a seat, if one is left once those in line have theirs."""
    serve(table)
    seats.sit(table, actor)


def sit_or_wait(table: Table, actor: User) -> None:
    try:
        sit(table, actor)
    except ValidationError as refusal:
        if refusal.code not in NO_SEAT_NOW or table.room is None:
            raise
        _join(table, actor)


def leave(table: Table, actor: Visitor) -> None:
    if waiting(table).filter(user=actor.pk).update(in_line_since=None):
        news.tell_table(table.id, "room")


def give_up_seat(table: Table, actor: User) -> None:
    """Before a match, a player changes places with the first in line, and goes to its end."""
    view = logs.look(table)
    seats.raise_for(None if waiting(table).exists() and view.phase == "waiting" else Denied.NOT_NOW)
    if view.has_a_partner(actor.pk):
        raise ValidationError(_("You share your seat with a partner, so you can’t give it up."), code="seat_is_shared")
    seats.leave(table, actor)
    sit_or_wait(table, actor)


def serve(table: Table) -> None:
    """Seats as many as there is room for. Whoever may no longer sit here loses their place."""
    for member in waiting(table):
        try:
            seats.sit(table, member.user)
        except ValidationError as refusal:
            if refusal.code in NO_SEAT_NOW or logs.look(table).phase == "finished":
                return
            if refusal.code == Denied.NAME_TAKEN.value:
                inbox.notify([member.user], NAME_TAKEN, table.url, club=table.club)
        else:
            inbox.notify([member.user], SEATED, table.url, club=table.club)
        leave(table, member.user)


@receiver(table_copied)
def serve_when_seats_change(table: Table, **kwargs: Any) -> None:
    if table.room_id and table.is_running and waiting(table).exists():
        waiting(table).filter(user__in=table.seats.values("user")).update(in_line_since=None)  # as a partner, say
        transaction.on_commit(partial(_serve_if_reachable, table))


def _serve_if_reachable(table: Table) -> None:
    with club_scope(table.club), suppress(LogGone, StoreUnavailable):
        serve(table)


def _join(table: Table, actor: User) -> None:
    if table_names.clashes(actor, (member.user for member in waiting(table))):
        raise table_names.name_taken(actor.username)
    if waiting(table).exclude(user=actor).count() >= LONGEST:
        message = _("The line is full, with %(limit)d people. You can stay and watch.")
        raise ValidationError(message, code="line_full", params={"limit": LONGEST})
    member, _created = RoomMember.objects.get_or_create(club=table.club, room=table.room, user=actor)
    member.in_line_since = member.in_line_since or timezone.now()
    member.save()
    news.tell_table(table.id, "room")
