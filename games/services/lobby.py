"""Finding a table: the lobby's list, and quick join."""

from contextlib import suppress
from datetime import timedelta
from typing import Any, Literal

from django.core.exceptions import ValidationError
from django.db.models import Count, F, Prefetch, Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from accounts.blocks import kept_apart
from accounts.models import User
from clubs.models import Club
from clubs.permissions import Visitor
from games.live.store import LogGone
from games.models import Table, TableSeat
from games.services import logs, news, seats
from games.services.access import listed_for, require_player
from games.services.casual import check_may_list, open_casual
from games.services.club_rules import default_rules
from games.services.tables import Setup
from games.signals import table_copied

QUICK_SEATS = 4
QUICK_TRIES = 10
ARRIVING = timedelta(seconds=20)  # how long a new table counts as attended before its host's page has connected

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
        return "sit" if len(taken) < table.size else "watch"
    return "next_round" if any(seat.user_id is None for seat in taken) else "watch"


def quick_join(club: Club, user: User) -> Table:
    """A seat at the open table with the most people, or else at a new one."""
    require_player(user, club)
    waiting = listing(user).filter(status=Table.Status.WAITING)
    if own := waiting.filter(seats__user=user).first():
        return own
    counted = waiting.annotate(taken=Count("seats"), people=Count("seats", filter=Q(seats__user__isnull=False)))
    for table in counted.filter(taken__lt=F("size")).order_by("-people", "created_at")[:QUICK_TRIES]:
        with suppress(LogGone, ValidationError):
            if _suits(table, user):
                seats.sit(table, user)
                return table
    return open_casual(club, user, Setup(rules=default_rules(club), size=QUICK_SEATS, auto_start=True), public=True)


def _suits(table: Table, user: User) -> bool:
    """Asks the log, since the copy may be a moment behind and does not know who has walked away."""
    view = logs.look(table)
    people = [seat.user for seat in view.seats if seat.user]
    attended = any(seat.connection for seat in view.seats) or timezone.now() - table.created_at < ARRIVING
    return view.phase == "waiting" and attended and not any(user.pk in pair for pair in kept_apart([user.pk, *people]))


def set_public(table: Table, host: User, public: bool) -> None:
    seats.require_host(table, host)
    if public and not table.public:
        check_may_list(host)
    Table.objects.filter(id=table.id).update(public=public)
    news.tell_club(table.club_id, "lobby")
    news.tell_table(table.id, "room")


@receiver(table_copied)
def refresh_lobby(table: Table, **kwargs: Any) -> None:
    if table.is_public:
        news.tell_club(table.club_id, "lobby")
