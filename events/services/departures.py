"""Withdraws those who can no longer play: banned, gone from the club, or deleted. The others keep their points."""

from django.db.models import Q

from accounts.models import User
from clubs.scope import all_clubs, club_scope
from events.models import Entry, Event
from events.services import entries
from events.services.changes import changing, update
from events.services.finding import NOT_OVER
from games.services.challenges.access import apart_from, players_of


def withdraw_the_shut_out(event: Event) -> None:
    """Under the event's lock."""
    expected = list(entries.expected(event))
    ids = [user_id for entry in expected for user_id in entry.user_ids]
    able = set(players_of(event.club).filter(pk__in=ids).values_list("pk", flat=True))
    for entry in expected:
        for person in entry.people:
            if person.pk not in able:
                entry.refresh_from_db(fields=["state"])  # A reserve may just have moved up.
                entries.take_out(entry, person)


def look_again_at(user_id: int) -> None:
    """For the events of somebody who has been banned, has blocked another, has left a club or is gone."""
    with all_clubs():
        theirs = Entry.objects.filter(Q(user=user_id) | Q(partner=user_id) | Q(invited=user_id))
        events = list(Event.objects.filter(pk__in=theirs.values("event"), state__in=NOT_OVER).select_related("club"))
    for event in events:
        with club_scope(event.club), changing(event):
            withdraw_the_shut_out(event)
            _part_the_blocked(event, User.objects.get(pk=user_id))


def _part_the_blocked(event: Event, user: User) -> None:
    """A block ends an invitation, and a pair. One that has played is withdrawn."""
    apart = apart_from(user)
    event.entries.filter(Q(user=user, invited__in=apart) | Q(invited=user, user__in=apart)).update(invited=None)
    for pair in entries.expected(event).filter(Q(user=user, partner__in=apart) | Q(partner=user, user__in=apart)):
        if entries.has_been_seated(pair):
            entries.take_out(pair, user)
        else:
            update(pair, partner=None)
