"""Quick join: a seat at the public table that is nearest to starting. Call these in the club's scope."""

from contextlib import AbstractContextManager, suppress
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone

from accounts.blocks import kept_apart
from accounts.models import User
from clubs.models import Club
from games.live import table as live
from games.live.store import LogGone
from games.models import Table, TableSeat
from games.services import archive, logs, seats
from games.services.access import listed_for, require_player
from games.services.casual import open_casual
from games.services.club_rules import default_rules
from games.services.locks import one_at_a_time
from games.services.tables import Setup

SEATS = 4
TABLES_TRIED = 50
ARRIVING = timedelta(seconds=20)  # how long a new table counts as attended before its host's page has connected


def join(club: Club, user: User) -> Table:
    """A seat at the open table with the most people, or else at a new one."""
    require_player(user, club)
    with _turn(club):
        for own in _waiting(user).filter(seats__user=user):
            if not _is_kept_from(user, [seat.user_id for seat in own.seats.all() if seat.user_id]):
                return _move_if_alone(own, user) or own
            with suppress(LogGone, ValidationError):
                seats.leave(own, user)
        setup = Setup(rules=default_rules(club), size=SEATS, auto_start=True)
        return _sit_at_best(_waiting(user), user) or open_casual(club, user, setup, public=True)


def regroup(table: Table, user: User) -> Table | None:
    """Moves somebody who waits alone to a table with company, and returns it, if there is one."""
    require_player(user, table.club)
    with _turn(table.club):
        return _move_if_alone(table, user)


def waits_alone(table: Table, user_id: int | None) -> bool:
    """Whether this player is the only one at a table of Quick join's, and has not made it their own by changing it."""
    if not table.public or table.number > 1:
        return False
    state, _ = logs.state_of(table)
    as_opened = state.opened.auto_start and (state.rules, state.size) == (state.opened.rules, SEATS)
    return as_opened and state.stage == "waiting" and len(state.seats) == 1 and _people(state) == [user_id]


def is_kept_out_by_name(table: Table, user: User) -> bool:
    """Whether another table is waiting for players, but has somebody with this guest's name."""
    others = _waiting(user).exclude(id=table.id).exclude(seats__user=user)
    namesakes = TableSeat.objects.filter(user__name_key=user.name_key).values("table")
    return user.is_guest and _with_a_free_seat(others).filter(id__in=namesakes).exists()


def _turn(club: Club) -> AbstractContextManager[None]:
    """Those who press together go one by one. Otherwise each would find no table, and open one."""
    return one_at_a_time(f"quick-join:{club.pk}")


def _waiting(user: User) -> QuerySet[Table]:
    return listed_for(user).filter(status=Table.Status.WAITING).select_related("club")


def _move_if_alone(table: Table, user: User) -> Table | None:
    with suppress(LogGone):
        if waits_alone(table, user.pk) and (other := _sit_at_best(_waiting(user).exclude(seats__user=user), user)):
            seats.leave(table, user)
            return other
    return None


def _with_a_free_seat(tables: QuerySet[Table]) -> QuerySet[Table]:
    """Those with the most people first."""
    counted = tables.annotate(
        taken=Count("seats", filter=Q(seats__by=0)), people=Count("seats", filter=Q(seats__user__isnull=False))
    )
    return counted.filter(taken__lt=F("size")).order_by("-people", "created_at")


def _sit_at_best(tables: QuerySet[Table], user: User) -> Table | None:
    for table in _with_a_free_seat(tables)[:TABLES_TRIED]:
        with suppress(LogGone, ValidationError):
            if _suits(table, user):
                seats.sit(table, user)
                archive.archive_table(table.id)  # now, since the next in line chooses by the copy of its seats
                return table
    return None


def _suits(table: Table, user: User) -> bool:
    """Asks the log, since the copy may be a moment behind and does not know who has walked away."""
    state, _ = logs.state_of(table)
    attended = any(seat.connection for seat in state.seats) or timezone.now() - table.created_at < ARRIVING
    return state.stage == "waiting" and attended and not _is_kept_from(user, _people(state))


def _is_kept_from(user: User, people: list[int]) -> bool:
    """Whether a block, by either side, keeps the player apart from any of them."""
    return any(user.pk in pair for pair in kept_apart([user.pk, *people]))


def _people(state: live.Table) -> list[int]:
    return [sitter.person.id for sitter in state.sitters]
