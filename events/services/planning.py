"""Creating, editing and canceling an event."""

from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.limits import allow
from accounts.models import User
from clubs.models import Club
from clubs.permissions import require_may_type, require_staff, why_cannot_chat
from events.acts import Act
from events.models import Entry, Event, Stage, StageTable, Way
from events.services import dates, entries, notices, opening, same_deal
from events.services.changes import as_organizer, audit, update
from events.services.finding import NOT_OVER
from events.services.plan import Plan, check_start, cleaned, plan_of, refusal
from games.services import news
from pads.models import Pad
from pads.services.access import changing as changing_pad

EVENTS_A_DAY = 20
EVENTS_A_CLUB = 30  # that are not over
SHAPE = ("format", "way", "stage_count", "table_size", "pace", "days_per_stage")  # what the stages are laid out by


@transaction.atomic
def create(club: Club, actor: User, plan: Plan) -> Event:
    """The same plan sent twice makes one event."""
    require_staff(actor, club)
    plan = cleaned(club, plan)
    check_start(plan.starts_at)
    _require_may_write(club, actor, plan)
    Club.objects.select_for_update(no_key=True).get(pk=club.pk)
    coming = Event.objects.filter(state__in=NOT_OVER)
    for twin in coming.filter(organizer=actor, starts_at=plan.starts_at):
        if plan_of(twin) == plan:
            return twin
    if coming.count() >= EVENTS_A_CLUB:
        message = _("A club can have %(limit)d events coming up or in progress. Cancel one first.")
        raise ValidationError(message, "too_many_events", {"limit": EVENTS_A_CLUB})
    if not allow("event", actor.pk, EVENTS_A_DAY, 86400):
        message = _("You can create %(limit)d events a day. Please try again tomorrow.")
        raise ValidationError(message, "too_many_events_today", {"limit": EVENTS_A_DAY})
    people = {"organizer": actor, "author": actor}
    event = Event.objects.create(club=club, series_starts_at=plan.starts_at, **people, **plan.fields())
    dates.lay_out(event)
    audit(event, actor, Act.CREATED)
    notices.announce(event)
    news.tell_club(club.pk, "events")
    return event


def edit(event: Event, actor: User, plan: Plan) -> None:
    """Once it has started, only the title and the description change."""
    with as_organizer(event, actor):
        before, plan = plan_of(event), cleaned(event.club, plan)
        if (plan.title, plan.description) != (before.title, before.description):
            _require_may_write(event.club, actor, plan)
            update(event, title=plan.title, description=plan.description, author=actor)
            notices.rename(event)
        if event.state == Event.State.UPCOMING and plan != plan_of(event):
            _change_terms(event, plan)
        if plan_of(event) != before:
            audit(event, actor, Act.EDITED)
            news.tell_club(event.club_id, "events")


def move_start(event: Event, starts_at: datetime) -> None:
    """Of an event that has not started, under its lock. Its later stages and its repeats move with it."""
    check_start(starts_at)
    update(event, starts_at=starts_at, series_starts_at=starts_at)
    dates.lay_out(event)
    notices.tell(event, entries.expected(event), notices.MOVED, starts_at)


def cancel(event: Event, actor: User, and_repeats: bool = False) -> None:
    """Results so far stay on its page. Without `and_repeats`, a series goes on with its next date."""
    with as_organizer(event, actor, even_if_over=True):
        if event.state == Event.State.FINISHED:
            raise ValidationError(_("This event is over."), "event_over")
        if event.state != Event.State.CANCELED:
            call_off(event)
            audit(event, actor, Act.CANCELED)
            if not and_repeats:
                dates.repeat(event)
        following = Event.objects.filter(previous=event).first()
        if and_repeats and following and following.state in (Event.State.UPCOMING, Event.State.CANCELED):
            cancel(following, actor, and_repeats=True)


def call_off(event: Event, *, too_few: bool = False) -> None:
    """Under the event's lock."""
    update(event, state=Event.State.CANCELED, too_few=too_few, ended_at=timezone.now())
    unfinished = StageTable.objects.filter(stage__event=event).exclude(state=StageTable.State.FINISHED)
    for table in unfinished.select_related("table", "pad", "stage__challenge"):
        opening.abandon(table)
        same_deal.abandon(table.stage)
    unfinished.delete()
    event.stages.filter(tables=None).delete()
    event.stages.update(state=Stage.State.FINISHED, remind_at=None)
    told = {person for entry in entries.expected(event) for person in entry.people}
    told |= {event.organizer} if too_few and event.organizer else set()
    notices.tell_people(event, told, notices.TOO_FEW if too_few else notices.CANCELED)
    notices.nudge(event.entries.all())
    news.tell_club(event.club_id, "events")


def take_over(event: Event, actor: User) -> None:
    with as_organizer(event, actor):
        if event.organizer_id != actor.pk:
            audit(event, actor, Act.TOOK_OVER, target=event.organizer)
            update(event, organizer=actor)


def remove_text(event: Event, actor: User) -> None:
    """The answer to a report: all that was typed goes, also from the event's repeats."""
    with as_organizer(event, actor, even_if_over=True):
        erase_text(event, actor)


def erase_text(event: Event, actor: User) -> None:
    """Under the event's lock, for somebody whose power has been checked."""
    named = event.entries.exclude(name="")
    if not (event.title or event.description or named.exists()):
        return
    audit(event, actor, Act.REMOVED_TEXT, target=event.author)
    copies = Event.objects.filter(series_starts_at=event.series_starts_at, title=event.title, author=event.author)
    for each in [event, *copies.exclude(pk=event.pk)]:
        update(each, title="", description="")
        notices.rename(each)
    named.update(name="")
    for pad in Pad.objects.filter(pk__in=StageTable.objects.filter(stage__event=event).values("pad")):
        with changing_pad(pad):
            pad.seats.filter(user=None).update(name="")


def _change_terms(event: Event, plan: Plan) -> None:
    _check_entrants_fit(event, plan)
    before = plan_of(event)
    update(event, **plan.fields() | {"starts_at": before.starts_at})
    if plan.starts_at != before.starts_at:
        move_start(event, plan.starts_at)
    elif any(getattr(plan, name) != getattr(before, name) for name in SHAPE):
        dates.lay_out(event)
    if not plan.head_starts_allowed:
        event.entries.update(nertz_size=None)
    event.entries.filter(nertz_size__gte=plan.rules.nertz_size).update(nertz_size=None)
    if not plan.pairs_allowed:
        event.entries.update(invited=None)
    if plan.way == Way.SAME_DEAL:
        event.entries.update(real_cards=False)
    entries.move_reserves_up(event)


def _check_entrants_fit(event: Event, plan: Plan) -> None:
    entered = event.entries.exclude(state=Entry.State.REMOVED)
    if plan.max_entrants < (count := entered.filter(state=Entry.State.ENTERED).count()):
        raise refusal("max_entrants", "too_many_entered", _("%(count)d have already entered."), count=count)
    if not plan.guests_allowed and entered.filter(Q(user__is_guest=True) | Q(partner__is_guest=True)).exists():
        raise refusal("guests_allowed", "guests_entered", _("Guests have already entered. Remove them first."))
    if not plan.pairs_allowed and entered.exclude(partner=None).exists():
        raise refusal("pairs_allowed", "pairs_entered", _("Pairs have already entered. Remove them first."))
    if plan.way == Way.SAME_DEAL and entered.filter(user=None).exists():
        message = _("Some entrants have no account, so they can only play with real cards.")
        raise refusal("way", "names_entered", message)


def _require_may_write(club: Club, actor: User, plan: Plan) -> None:
    if plan.title or plan.description:
        require_may_type(actor, None)
        if reason := why_cannot_chat(actor, club):
            raise ValidationError(reason, "cannot_write")
