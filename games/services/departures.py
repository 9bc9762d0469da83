"""What becomes of the seats of a guest who is merged or left behind, and of an account that is deleted.

The database changes first. The tables' logs follow after the commit, and each of their steps may be repeated.
"""

from contextlib import suppress
from functools import partial
from typing import Any

from django.db.models import Q, QuerySet
from django.dispatch import receiver
from django.utils.translation import ngettext_lazy

from accounts.merging import counted
from accounts.models import User
from accounts.signals import collect_belongings
from clubs.permissions import why_cannot_play
from clubs.scope import all_clubs, club_scope
from games.live import decide
from games.live.entries import Person
from games.live.store import LogGone
from games.models import Participant, Table, TableSeat
from games.services import archive, logs, runtime
from games.services.access import RUNNING
from games.services.history import careers
from games.services.tables import person_of

LATEST_TABLES = 200  # of a player's, among which are those that have finished but still show their final scores


def tables_to_tell(user: User) -> list[str]:
    """The ids of the tables whose logs may still have this player."""
    with all_clubs():
        theirs = _tables_of(user).order_by("-created_at").values_list("id", flat=True)
        return sorted({*theirs.filter(status__in=RUNNING), *theirs[:LATEST_TABLES]})


def move_tables(guest: User, user: User) -> list[str]:
    """Gives the account the guest's seats and matches, and returns the tables to tell.

    One person can't have two seats, so at a table where both sat, the guest's stays behind.
    """
    with all_clubs():
        barring = _running_tables_that_bar(guest)
        to_tell = {*tables_to_tell(guest), *barring}
        list(Table.objects.filter(id__in=to_tell).select_for_update(no_key=True).order_by("id"))  # as archiving does
        tables = _tables_of(guest) | Table.objects.filter(id__in=barring)
        shared = set((tables & _tables_of(user)).values_list("id", flat=True))
        for table in tables.exclude(id__in=shared).exclude(barred=[]):
            table.barred = [user.pk if barred == guest.pk else barred for barred in table.barred]
            table.save(update_fields=["barred"])
        Table.objects.filter(host=guest).exclude(id__in=shared).update(host=user)
        seats = TableSeat.objects.exclude(table__in=shared)
        seats.filter(user=guest).update(user=user)
        seats.filter(successor=guest).update(successor=user)
        careers.move(Participant.objects.filter(user=guest).exclude(match__table__in=shared), user)
    return sorted(to_tell - shared)


def hand_over(guest_id: int, user_id: int, table_ids: list[str]) -> None:
    """The account takes the guest's place. Where it may not play, it has left."""
    user = User.objects.get(pk=user_id)
    for table in _with_a_log(table_ids):
        with club_scope(table.club), suppress(LogGone):
            if user.pk in table.barred or why_cannot_play(user, table.club):
                logs.submit(table, partial(decide.leave, user=guest_id))
            logs.submit(table, partial(decide.replace_person, user=guest_id, person=person_of(user)))
        archive.archive_table(table.id)


def vacate(user_id: int, table_ids: list[str]) -> None:
    """The player leaves for good. A deleted one's name goes too."""
    user = User.objects.get(pk=user_id)
    for table in _with_a_log(table_ids):
        with suppress(LogGone):
            if user.is_deleted:
                logs.submit(table, partial(decide.replace_person, user=user_id, person=Person(user_id, str(user))))
            logs.submit(table, partial(decide.leave, user=user_id))
            logs.submit(table, partial(decide.close_if_alone, user=user_id))
        archive.archive_table(table.id)


@receiver(collect_belongings)
def count_matches_and_seats(guest: User, **kwargs: Any) -> list[str]:
    with all_clubs():
        matches = Participant.objects.filter(user=guest, match__finished_at__isnull=False).count()
        seats = _tables_of(guest).filter(status__in=RUNNING).count()
    found = counted(matches, ngettext_lazy("%d match", "%d matches"))
    return found + counted(seats, ngettext_lazy("%d seat at a table", "%d seats at tables"))


def _tables_of(user: User) -> QuerySet[Table]:
    return Table.objects.filter(id__in=TableSeat.objects.filter(Q(user=user) | Q(successor=user)).values("table"))


def _running_tables_that_bar(user: User) -> list[str]:
    running = Table.objects.filter(status__in=RUNNING).exclude(barred=[])
    return [table_id for table_id, barred in running.values_list("id", "barred") if user.pk in barred]


def _with_a_log(table_ids: list[str]) -> list[Table]:
    gone = runtime.run(lambda hub: hub.store.gone(table_ids))
    with all_clubs():
        return list(Table.objects.filter(id__in=set(table_ids) - set(gone)).select_related("club"))
