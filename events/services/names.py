"""Entrants' names. A guest's has to differ from the others in an event, as it does at a table."""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.names import MAX_LENGTH, tidy, without_mark
from accounts.text import isolated, name_key
from clubs.permissions import Visitor
from clubs.scope import all_clubs
from events.models import Entry, Event, StageSeat
from pads.models import PadSeat


def is_taken(event: Event, name: str, by_other_than: Visitor) -> bool:
    key = name_key(without_mark(tidy(name)))
    rows = event.entries.values_list("user", "user__name_key", "partner", "partner__name_key", "name")
    for user, users_key, partner, partners_key, only_a_name in rows:
        keys = {user: users_key, partner: partners_key}
        keys.pop(by_other_than.pk or 0, None)
        if key in (*keys.values(), name_key(only_a_name)):
            return bool(key)
    return False


def require_free(event: Event, name: str, guest: Visitor) -> None:
    if is_taken(event, name, guest):
        message = _("Somebody in this event is already called %(name)s. Add an initial, or choose another name.")
        raise ValidationError(message, "name_taken", {"name": isolated(tidy(name))})


def on_a_pad(entry: Entry) -> str:
    people = " & ".join(str(person) for person in entry.people if not person.is_deleted)
    return (people or entry.name)[:MAX_LENGTH]


def renew_on_pads(users: Collection[User] | QuerySet[User]) -> None:
    """A score pad has copies of its players' names, which a new name or a deleted account must replace."""
    with all_clubs():
        theirs = StageSeat.objects.filter(Q(entry__user__in=users) | Q(entry__partner__in=users))
        for seat in theirs.exclude(table__pad=None).select_related("table", "entry__user", "entry__partner"):
            PadSeat.objects.filter(pad=seat.table.pad_id, index=seat.index).update(name=on_a_pad(seat.entry))
