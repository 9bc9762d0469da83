"""A merged guest's entries. Where both have entered, the account keeps the entry that has got further."""

from django.db.models import Q

from accounts.models import User
from clubs.scope import all_clubs, club_scope
from events.models import Entry, Event, StageTable
from events.services import names
from events.services.access import entries_of, entry_of
from events.services.changes import changing, update


def move_entries(guest: User, user: User) -> None:
    """The other entry stays with the guest, and is withdrawn as a deleted player's is."""
    with all_clubs():
        Entry.objects.filter(invited=guest).update(invited=user)
        events = list(Event.objects.filter(pk__in=entries_of(guest).values("event")).order_by("pk"))
    for event in events:
        with club_scope(event.club), changing(event):
            _move_entry(event, guest, user)
    with all_clubs():
        Entry.objects.filter(Q(user=user) | Q(partner=user), invited=user).update(invited=None)
    names.renew_on_pads([user])


def _move_entry(event: Event, guest: User, user: User) -> None:
    guests, own = entry_of(event, guest), entry_of(event, user)
    if guests is None or (own and not _gives_way(own, guests)):
        return
    if own:
        update(own, user=None)  # for now, since a user can have only one entry
    update(guests, **{"user" if guests.user == guest else "partner": user})
    if own:
        update(own, user=guest)


def _gives_way(own: Entry, guests: Entry) -> bool:
    """The account's own entry stays if it has a result, a partner or a match to play, or was removed."""
    is_at_a_table = own.is_playing and own.seats.exclude(table__state=StageTable.State.FINISHED).exists()
    if _has_a_result(own) or own.partner_id or is_at_a_table or own.state == Entry.State.REMOVED:
        return False
    is_seated = guests.is_playing and guests.seats.exists()
    return _has_a_result(guests) or is_seated or (guests.is_playing and not own.is_playing)


def _has_a_result(entry: Entry) -> bool:
    return entry.seats.exclude(place=None).exists()
