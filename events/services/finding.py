"""Finding the events, tables and results that other pages mention."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Case, Count, F, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Coalesce
from django.utils import timezone

from accounts.models import User
from clubs.models import DEFAULT_SLUG, Club, Membership
from clubs.permissions import can_see
from clubs.scope import all_clubs
from events.models import Entry, Event, Stage, StageSeat, StageTable
from events.services.access import entries_of
from games.models import Table

NOT_OVER = [Event.State.UPCOMING, Event.State.RUNNING]


@dataclass(frozen=True)
class Next:
    """An event that is under way or coming up."""

    event: Event
    at: datetime | None  # when it next needs its players; None while a stage is being played, or if nobody knows yet
    entered: bool = False


def with_entrant_counts(events: QuerySet[Event]) -> QuerySet[Event]:
    """Each has `entrant_count`."""
    counted = ~Q(entries__state__in=[Entry.State.RESERVE, Entry.State.REMOVED])
    return events.select_related("club").annotate(entrant_count=Count("entries", filter=counted))


def coming_events() -> QuerySet[Event]:
    """Those under way, and then those coming up."""
    return with_entrant_counts(Event.objects.filter(state__in=NOT_OVER)).order_by("state", "starts_at", "pk")


def past_events() -> QuerySet[Event]:
    return with_entrant_counts(Event.objects.exclude(state__in=NOT_OVER)).order_by("-ended_at", "pk")


def next_event_in(club: Club) -> Next | None:
    """Works in any scope."""
    with all_clubs():
        return _soonest(Event.objects.filter(club=club))


def next_event_of(user: User) -> Next | None:
    """The soonest that they play in, in any club; or else the soonest to start in their clubs. Works in any scope."""
    with all_clubs():
        playing = entries_of(user).filter(state=Entry.State.ENTERED).values("event")
        if own := _soonest(Event.objects.filter(pk__in=playing)):
            return Next(own.event, _appointment_of(user, own.event) or own.at, entered=True)
        theirs = Q(club__in=Membership.objects.filter(user=user).values("club")) | Q(club__slug=DEFAULT_SLUG)
        return _soonest(Event.objects.filter(theirs, state=Event.State.UPCOMING))


def call_for(user: User) -> StageSeat | None:
    """Their seat at a table that has opened and waits for its players, in any club. Works in any scope."""
    with all_clubs():
        seats = StageSeat.objects.filter(
            entry__in=entries_of(user).filter(state=Entry.State.ENTERED),
            table__state=StageTable.State.OPEN,
            table__table__status=Table.Status.WAITING,
            table__table__seats__user=user,
        )
        seat = seats.select_related("table__stage__event__club", "table__table__club").order_by("pk").first()
        return seat if seat and can_see(user, seat.table.stage.event.club) else None


def stage_table_at(table_id: str) -> StageTable | None:
    """For a live table, a score pad or an attempt at the same deal. None for one that was replaced by another."""
    at = Q(table=table_id) | Q(pad=table_id)
    tables = StageTable.objects.select_related("stage__event__club")
    return tables.filter(at).first() or tables.filter(stage__challenge__entrants__table=table_id).first()


def results_of(user: User) -> QuerySet[Entry]:
    """Their finished events, newest first. Each entry has its `place` and `points`, and `entrant_count`."""
    others = Entry.objects.filter(event=OuterRef("event"), place__isnull=False).order_by().values("event")
    own = entries_of(user).filter(event__state=Event.State.FINISHED, place__isnull=False)
    counted = own.annotate(entrant_count=Subquery(others.annotate(count=Count("pk")).values("count")))
    return counted.select_related("event__club").order_by("-event__ended_at")


def _soonest(events: QuerySet[Event]) -> Next | None:
    """One that is being played right now comes first, but not one whose stage runs for days."""
    stage = Stage.objects.filter(event=OuterRef("pk")).exclude(state=Stage.State.FINISHED).order_by("number")
    at = Coalesce(Subquery(stage.values("closes_at")[:1]), Subquery(stage.values("starts_at")[:1]))
    listed = with_entrant_counts(events.filter(state__in=NOT_OVER, club__closed=False))
    timed = listed.annotate(at=Case(When(state=Event.State.UPCOMING, then="starts_at"), default=at))
    event = timed.order_by(F("at").asc(nulls_first=True), "pk").first()
    return Next(event, event.at if event.at and event.at > timezone.now() else None) if event else None


def _appointment_of(user: User, event: Event) -> datetime | None:
    tables = StageTable.objects.filter(stage__event=event, seats__entry__in=entries_of(user))
    return tables.filter(state=StageTable.State.SEATED).values_list("opens_at", flat=True).first()
