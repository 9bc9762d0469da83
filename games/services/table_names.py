"""A guest's name has to differ from every other at their table, and only there.

A registered player is never refused. Their name is unique among those like them, and a guest who shares it is marked.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.dispatch import receiver
from django.utils.translation import gettext as _
from msgspec.structs import replace

from accounts.models import User
from accounts.names import tidy, without_mark
from accounts.signals import guest_name_wanted, names_changed
from accounts.text import name_key
from clubs.scope import all_clubs
from games.live import decide
from games.live import table as live
from games.live.protocol import Denied, Refusal
from games.live.store import LogGone, StoreUnavailable
from games.models import Table, TableSeat
from games.services import logs
from games.services.access import RUNNING


def name_taken(name: str) -> ValidationError:
    message = _("Somebody at this table is already called %(name)s. Add an initial, or choose another name.")
    return ValidationError(message, code=Denied.NAME_TAKEN.value, params={"name": name})


def submit_arrival(table: Table, user: User, proposal: decide.Proposal) -> Refusal | None:
    """`logs.submit` for what brings a user to a table. The log judges the name, so only one of two at once gets in."""

    def if_name_is_free(state: live.Table, at: int) -> decide.Decision:
        is_new = user.pk not in state.occupants and user.pk not in state.barred and state.stage != "finished"
        if user.is_guest and is_new and _is_taken(state, user.username, user.pk):
            return Denied.NAME_TAKEN
        return proposal(state, at)

    if (refusal := logs.submit(table, if_name_is_free)) is Denied.NAME_TAKEN:
        raise name_taken(user.username)
    return refusal


def require_free(table: Table, name: str, user_id: int | None) -> None:
    state, _ = logs.state_of(table)
    if _is_taken(state, tidy(name), user_id):
        raise name_taken(tidy(name))


def clashes(user: User, others: Iterable[User]) -> bool:
    return user.is_guest and any(other != user and other.name_key == user.name_key for other in others)


@receiver(guest_name_wanted)
def require_free_at_own_tables(guest: User, name: str, **kwargs: Any) -> None:
    for table, _guest in _running_seats(Q(pk=guest.pk)):
        with suppress(LogGone, StoreUnavailable):
            require_free(table, name, guest.pk)


@receiver(names_changed)
def show_new_names(keys: Sequence[str], **kwargs: Any) -> None:
    """What is missed here is made up when the player next connects."""
    for table, user in _running_seats(Q(name_key__in=keys)):
        with suppress(LogGone, StoreUnavailable):
            logs.submit(table, partial(_rename, user=user.pk, name=str(user)))


def _is_taken(state: live.Table, name: str, user_id: int | None) -> bool:
    people = [person for seat in state.seats for person in seat.occupants] + [ask.person for ask in state.asks]
    others = [person.name for person in people if person.id != user_id]
    others += [seat.name for seat in state.seats if not seat.person]
    return name_key(without_mark(name)) in {name_key(without_mark(other)) for other in others}


def _rename(state: live.Table, at: int, *, user: int, name: str) -> decide.Decision:
    person = next((person for seat in state.seats for person in seat.occupants if person.id == user), None)
    if person is None or person.name == name:
        return None
    return decide.replace_person(state, at, user=user, person=replace(person, name=name))


def _running_seats(who: Q) -> list[tuple[Table, User]]:
    """These users, each with every table at which they sit or will from the next deal."""
    users = User.objects.filter(who)
    with all_clubs():
        running = TableSeat.objects.filter(table__status__in=RUNNING)
        return [
            (seat.table, getattr(seat, field))
            for field in ("user", "successor")
            for seat in running.filter(**{f"{field}__in": users}).select_related("table", field)
        ]
