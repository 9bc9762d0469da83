"""The table that a player is led back to."""

from django.db.models import QuerySet

from accounts.models import User
from clubs.permissions import can_see, why_cannot_play
from clubs.scope import all_clubs
from games import kinds
from games.models import TableSeat
from games.services.access import RUNNING

DISMISSED = "dismissed_table"  # in the session; one is enough, since only the newest match that was left is offered


def seat_anywhere(user: User, dismissed: str | None) -> TableSeat | None:
    with all_clubs():
        seats = TableSeat.objects.filter(user=user, table__kind_name__in=kinds.names(lambda kind: kind.leads_back))
        return newest_seat(user, seats, dismissed)


def newest_seat(user: User, seats: QuerySet[TableSeat], dismissed: str | None = None) -> TableSeat | None:
    """Of those at running tables. One that was left can be taken back, until its player sits down elsewhere."""
    for seat in seats.filter(table__status__in=RUNNING).select_related("table__club").order_by("-table__created_at"):
        table = seat.table
        given_up = seat.left and (
            table.id == dismissed
            or user.pk in table.barred
            or why_cannot_play(user, table.club)
            or seats.filter(table__created_at__gt=table.created_at).exists()
        )
        if not given_up and can_see(user, table.club):
            return seat
    return None
