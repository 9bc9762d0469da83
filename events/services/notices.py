"""What an event's people are told in their inbox, and by mail if they chose that."""

from collections.abc import Iterable
from datetime import datetime

from django.utils import translation
from django.utils.translation import gettext_noop

from accounts.models import User
from clubs.models import Membership, Role
from clubs.permissions import can_moderate
from events.models import Entry, Event
from games.models.inbox import Notice, Param, Wording, site_words
from games.services import inbox, news
from games.services.challenges.access import players_of

ANNOUNCED = Wording("event_announced", gettext_noop("You can now enter {event}"), starts=True)
STARTS_SOON = Wording("event_starts_soon", gettext_noop("{event} is coming up"), starts=True)
MOVED = Wording("event_moved", gettext_noop("{event} has a new time"), starts=True)
MOVED_UP = Wording("event_moved_up", gettext_noop("A spot opened up, so you’re in {event}"), starts=True)
CANCELED = Wording("event_canceled", gettext_noop("{event} is canceled"))
TOO_FEW = Wording("event_too_few", gettext_noop("{event} is canceled, because fewer than two players entered"))
FINISHED = Wording("event_finished", gettext_noop("The results are in for {event}"))

INVITED = Wording("event_partner_asked", gettext_noop("{actor} wants you as their partner for {event}"))
PAIRED = Wording("event_paired", gettext_noop("{actor} is your partner for {event}"))
UNPAIRED = Wording("event_unpaired", gettext_noop("{actor} won’t be your partner for {event}"))
REMOVED = Wording("event_removed", gettext_noop("The organizer removed you from {event}"))
READMITTED = Wording("event_readmitted", gettext_noop("The organizer put you back into {event}"))

TABLE_OPEN = Wording("event_table_open", gettext_noop("Your table is ready for {event}"))
REPLAY = Wording("event_replay", gettext_noop("Your match was interrupted, so it will be played again for {event}"))
NO_SHOW = Wording("event_no_show", gettext_noop("You missed your table, but you can rejoin {event}"))
NO_SHOW_FOR_GOOD = Wording("event_no_show_out", gettext_noop("You missed your table at {event}"))
CORRECTED = Wording("event_corrected", gettext_noop("Your table’s result was corrected for {event}"))

ARRANGE = Wording("event_arrange", gettext_noop("Agree on a time for your next match of {event}"), starts=True)
PROPOSED = Wording("event_proposed", gettext_noop("{actor} suggested a time for your match of {event}"), starts=True)
AGREED = Wording("event_agreed", gettext_noop("Your table agreed on a time for {event}"), starts=True)
MATCH_SOON = Wording("event_match_soon", gettext_noop("Your match is coming up for {event}"), starts=True)
HERE = Wording("event_here", gettext_noop("{actor} is ready to play your match of {event} now"))
DEAL_OPEN = Wording("event_deal_open", gettext_noop("A new deal is ready to play for {event}"))
DEAL_DUE = Wording("event_deal_due", gettext_noop("Time is running out to play your deal for {event}"))
SCORES_MISSING = Wording("event_scores_missing", gettext_noop("A table’s scores are still missing for {event}"))

ALONE = Wording("event_alone", gettext_noop("Somebody has nobody to play with, so please check {event}"))
YOUR_TURN = Wording("event_your_turn", gettext_noop("The next stage is waiting for you to start it for {event}"))


def tell(
    event: Event, entries: Iterable[Entry], wording: Wording, when: datetime | None = None, actor: User | None = None
) -> None:
    """Also nudges their open pages, which show their own part in the event."""
    entries = list(entries)
    tell_people(event, [person for entry in entries for person in entry.people], wording, when, actor)
    nudge(entries)


def tell_people(
    event: Event, people: Iterable[User], wording: Wording, when: datetime | None = None, actor: User | None = None
) -> None:
    told = players_of(event.club).filter(pk__in=[person.pk for person in people if person != actor])
    inbox.notify(told, wording, event.url, actor=actor, deadline=when, club=event.club, event=_name_of(event))


def tell_organizer(event: Event, wording: Wording) -> None:
    tell_people(event, in_charge_of(event), wording)


def in_charge_of(event: Event) -> list[User]:
    """The organizer, or the club's staff if the organizer is no longer one of them."""
    if event.organizer and can_moderate(event.organizer, event.club):
        return [event.organizer]
    return [membership.user for membership in Membership.objects.exclude(role=Role.MEMBER).select_related("user")]


def announce(event: Event) -> None:
    """Everybody belongs to the default club, so there an event is only listed."""
    if not event.club.is_default:
        tell_people(event, players_of(event.club).exclude(pk=event.organizer_id or 0), ANNOUNCED, event.starts_at)


def nudge(entries: Iterable[Entry]) -> None:
    for entry in entries:
        for user_id in filter(None, [*entry.user_ids, entry.invited_id]):
            news.tell_user(user_id, "event")


def rename(event: Event) -> None:
    """Gives the notices that were sent the event's present title. Whoever has left the club since is told none."""
    sent = list(Notice.objects.filter(path=event.url, params__has_key="event"))
    readers = players_of(event.club).filter(pk__in=[notice.user_id for notice in sent])
    members = set(readers.values_list("pk", flat=True))
    for notice in sent:
        notice.params["event"] = _name_of(event, typed=notice.user_id in members)
    Notice.objects.bulk_update(sent, ["params"], batch_size=500)


def _name_of(event: Event, typed: bool = True) -> Param:
    with translation.override(None):  # since it is stored
        return event.title if typed and event.title else site_words(event.plain_title)
