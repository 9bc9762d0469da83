"""Nobody wins a ranked match by moderating it: if one of its players shuts another out, it is void."""

from contextlib import suppress
from functools import partial

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from clubs.members import changing
from clubs.models import Club
from clubs.permissions import why_misnamed
from clubs.scope import all_clubs
from games import kinds
from games.live import decide
from games.live.protocol import Denied
from games.live.store import LogGone, StoreUnavailable
from games.models import Table, TableSeat
from games.services import logs
from games.services.access import RUNNING
from moderation.language import in_moderators_language
from moderation.models import Report
from moderation.services import evidence, reports


def void_matches_between(actor: User, target: User, club: Club | None) -> None:
    """Voids those that are running in the club, or on the whole site.

    Call it before the target's sockets hear that they are shut out, or they would leave first, and be placed last.
    """
    for table in _ranked_tables_of(actor, club).filter(seats__user=target).select_related("club"):
        _void(table, actor)


def void_if_shared(table: Table, actor: User, target: User) -> bool:
    """Whether it was a running ranked match of them both, and so is void now."""
    shared = _ranked_tables_of(actor, table.club).filter(seats__user=target)
    return shared.filter(pk=table.pk).exists() and _void(table, actor)


def void_matches_with_misnamed(actor: User, club: Club) -> None:
    """For when the actor has added to the club's word list, which keeps some names from its tables."""
    seats = TableSeat.objects.filter(table__in=_ranked_tables_of(actor, club)).select_related("user")
    for opponent in {seat.user for seat in seats if seat.user and why_misnamed(seat.user, club)}:
        void_matches_between(actor, opponent, club)


def _ranked_tables_of(user: User, club: Club | None) -> QuerySet[Table]:
    with all_clubs():
        tables = Table.objects.filter(club=club) if club else Table.objects.all()
    return tables.filter(kind_name__in=kinds.names(lambda kind: kind.rated), status__in=RUNNING, seats__user=user)


def _void(table: Table, actor: User) -> bool:
    """False if the match had ended already."""
    try:
        with suppress(LogGone):
            if (
                logs.submit(table, lambda state, at: decide.close(state, at, ending="conflict") or Denied.NOT_NOW)
                is None
            ):
                transaction.on_commit(partial(_tell_administrators, table, actor))
                return True
    except StoreUnavailable:
        raise ValidationError("Your match can’t be reached right now. Please try again.", "unavailable") from None
    return False


def _tell_administrators(table: Table, actor: User) -> None:
    with changing(table.club), in_moderators_language():
        found = evidence.gather(table.club, actor, table, None)
        reports.add_to_case(table.club, actor, escalate=True, topic=Report.Topic.CONFLICT, table=table, evidence=found)
