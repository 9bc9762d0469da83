"""Entering an event, and leaving it."""

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.text import fold, isolated
from events.acts import Act
from events.models import Entry, Event, Stage, Way
from events.services import names, notices, same_deal
from events.services.access import entry_of, is_full, why_cannot_enter, why_no_room, why_not_allowed
from events.services.changes import as_entrant, as_organizer, audit, update
from games.engine.rules import RANGES
from pads.services.keeping import clean_name

MOST_RESERVES = 64
State = Entry.State


def enter(event: Event, actor: User) -> Entry:
    """Or rejoin. Entering again is harmless."""
    with as_entrant(event, actor):
        if reason := why_cannot_enter(event, actor):
            raise ValidationError(reason, "cannot_enter")
        if not (entry := entry_of(event, actor)):
            if actor.is_guest:
                names.require_free(event, actor.username, actor)
            entry = _new_entry(event, user=actor)
        if event.state == Event.State.RUNNING:
            _bring_in(entry)
        User.objects.filter(pk=actor.pk).update(has_played=True)  # so that a guest lasts until a distant event
        notices.nudge([entry])
        return entry


def withdraw(event: Event, actor: User) -> None:
    """Before a pair has been seated, the other of the two stays in."""
    with as_entrant(event, actor):
        if entry := entry_of(event, actor):
            take_out(entry, actor)


def take_out(entry: Entry, user: User) -> None:
    """Under the event's lock."""
    if entry.partner and not has_been_seated(entry):
        notices.tell(entry.event, [entry], notices.UNPAIRED, actor=user if user.is_active else None)
        update(entry, user=entry.partner if entry.user_id == user.pk else entry.user, partner=None)
    elif entry.state in (State.ENTERED, State.RESERVE):
        _leave(entry, State.WITHDRAWN)


def add_name(event: Event, actor: User, name: str) -> Entry:
    """An entrant with no account, who plays with real cards."""
    with as_organizer(event, actor):
        _require_real_cards_possible(event)
        name = clean_name(event.club, name)
        if any(fold(str(entry)) == fold(name) for entry in event.entries.select_related("user", "partner")):
            message = _("%(name)s has already entered. If this is somebody else, add an initial.")
            raise ValidationError(message, "same_name", {"name": isolated(name)})
        if reason := why_no_room(event, None):
            raise ValidationError(reason, "cannot_enter")
        return _new_entry(event, name=name, real_cards=True)


def remove(entry: Entry, actor: User) -> None:
    """Only the organizer can let them back in."""
    with as_organizer(entry.event, actor, entry):
        if entry.state != State.REMOVED:
            audit(entry.event, actor, Act.REMOVED_ENTRANT, target=entry.user)
            notices.tell(entry.event, [entry], notices.REMOVED)
            _leave(entry, State.REMOVED)


def readmit(entry: Entry, actor: User) -> None:
    with as_organizer(event := entry.event, actor, entry):
        if entry.is_playing or (entry.state == State.RESERVE and event.state == Event.State.UPCOMING):
            return
        if any(why_not_allowed(event, person) for person in entry.people):
            raise ValidationError(_("%(name)s can’t play in this event."), "cannot_enter", {"name": str(entry)})
        if reason := why_no_room(event, entry if has_been_seated(entry) else None):
            raise ValidationError(reason, "cannot_enter")
        if event.state == Event.State.UPCOMING:
            update(entry, state=_state_on_entering(event))
        else:
            _bring_in(entry)
        audit(event, actor, Act.READMITTED, target=entry.user)
        notices.tell(event, [entry], notices.READMITTED)


def set_real_cards(entry: Entry, actor: User, real_cards: bool) -> None:
    """From the next stage to begin."""
    with as_organizer(entry.event, actor, entry):
        _require_real_cards_possible(entry.event)
        if not (real_cards or entry.user_id):
            raise ValidationError(_("An entrant with no account can only play with real cards."), "no_account")
        if entry.real_cards != real_cards:
            update(entry, real_cards=real_cards)
            unseat(entry.event)
            notices.nudge([entry])


def set_head_start(entry: Entry, actor: User, nertz_size: int | None) -> None:
    """A smaller nertz pile, from their next table on."""
    with as_organizer(event := entry.event, actor, entry):
        if not event.head_starts_allowed:
            raise ValidationError(_("This event has no head starts."), "no_head_starts")
        least, usual = RANGES["nertz_size"][0], event.rules.nertz_size
        if nertz_size is not None and not least <= nertz_size <= usual:
            message = _("Choose a number from %(least)d to %(most)d.")
            raise ValidationError(message, "out_of_range", {"least": least, "most": usual})
        if (size := None if nertz_size == usual else nertz_size) != entry.nertz_size:
            update(entry, nertz_size=size)
            audit(event, actor, Act.GAVE_HEAD_START, target=entry.user, note=str(size or usual))


def expected(event: Event) -> QuerySet[Entry]:
    """Those who play, and the reserves."""
    return event.entries.filter(state__in=[State.ENTERED, State.RESERVE]).select_related("user", "partner")


def has_been_seated(entry: Entry) -> bool:
    return entry.seats.exclude(table__stage__state=Stage.State.SEATED).exists()


def move_reserves_up(event: Event) -> None:
    """In the order in which they entered, until the event starts."""
    if event.state == Event.State.UPCOMING:
        room = event.max_entrants - event.entries.filter(state=State.ENTERED).count()
        for entry in expected(event).filter(state=State.RESERVE)[: max(room, 0)]:
            update(entry, state=State.ENTERED)
            notices.tell(event, [entry], notices.MOVED_UP, event.starts_at)
            unseat(event)


def unseat(event: Event) -> None:
    """Drops the tables of a stage that was seated early, since those who are to play it have changed."""
    for stage in event.stages.filter(state=Stage.State.SEATED):
        stage.tables.all().delete()
        update(stage, state=Stage.State.PENDING)


def _new_entry(event: Event, **who: object) -> Entry:
    entry = Entry.objects.create(club=event.club, event=event, state=_state_on_entering(event), **who)
    if entry.is_playing:
        unseat(event)
    return entry


def _state_on_entering(event: Event) -> Entry.State:
    if not is_full(event):
        return State.ENTERED
    if event.entries.filter(state=State.RESERVE).count() >= MOST_RESERVES:
        raise ValidationError(_("This event is full, and so is its waiting list."), "cannot_enter")
    return State.RESERVE


def _bring_in(entry: Entry) -> None:
    """Into an event that has started."""
    if not entry.is_playing:
        if any(why_not_allowed(entry.event, person) for person in entry.people):
            raise ValidationError(_("Your partner can no longer play in this event."), "cannot_enter")
        update(entry, state=State.ENTERED)
        unseat(entry.event)
    same_deal.let_in(entry)


def _leave(entry: Entry, state: Entry.State) -> None:
    """Whoever was never seated leaves no trace, unless they are to be kept out."""
    event = entry.event
    notices.nudge([entry])
    if entry.is_playing and not (event.is_knockout and has_been_seated(entry)):
        unseat(event)
    if has_been_seated(entry) or (state == State.REMOVED and entry.user_id):
        update(entry, state=state, invited=None)
        same_deal.let_out(entry)
    else:
        entry.delete()
    move_reserves_up(event)


def _require_real_cards_possible(event: Event) -> None:
    if event.way == Way.SAME_DEAL:
        raise ValidationError(_("The same deal can’t be played with real cards."), "not_on_the_same_deal")
