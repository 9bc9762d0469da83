"""What events hear from the tables and from players' accounts."""

from typing import Any

from django.db.models import Q
from django.dispatch import receiver
from django.utils.translation import ngettext

from accounts import merging
from accounts.models import User
from accounts.signals import account_deleted, collect_belongings, collect_data, guest_merged
from clubs.scope import all_clubs
from events.kinds import EVENT
from events.models import Entry, Event, StageSeat, StageTable
from events.services import notices, opening, scores
from events.services.access import entries_of
from events.services.changes import show
from events.signals import event_changed
from games.models import Match, Table
from games.signals import match_finished, table_copied


@receiver(table_copied)
def note_start(table: Table, **kwargs: Any) -> None:
    if table.kind is not EVENT or table.status != Table.Status.PLAYING:
        return
    if StageTable.objects.filter(table=table, state=StageTable.State.OPEN).update(state=StageTable.State.PLAYING):
        started = StageTable.objects.select_related("stage__event").get(table=table)
        notices.nudge(opening.entries_at(started))
        show(started.stage.event)


@receiver(match_finished)
def note_attempt(match: Match, **kwargs: Any) -> None:
    """Somebody has played a matchday's deal, and may have been the last."""
    if match.kind.policy.judging != "elsewhere" or match.placed:
        return
    playing = StageTable.objects.filter(state=StageTable.State.PLAYING).select_related("stage__event")
    if table := playing.filter(stage__challenge__entrants__table=match.table_id).first():
        scores.copy_from_match(table, match)
        notices.nudge(entries_of(match.participants.get().user).filter(event=table.stage.event))
        show(table.stage.event)
        event_changed.send(Match, event_id=table.stage.event_id)


@receiver(guest_merged)
def move_entries(guest: User, user: User, **kwargs: Any) -> None:
    """Where both have entered, the guest's entry stays behind, and is withdrawn as a deleted player's is."""
    with all_clubs():
        free = Entry.objects.exclude(event__in=list(entries_of(user).values_list("event", flat=True)))
        for field in ("user", "partner", "invited"):
            free.filter(**{field: guest}).update(**{field: user})
        Entry.objects.filter(user=user, invited=user).update(invited=None)
    for field in ("organizer", "author"):
        merging.move(Event, field, guest, user)


@receiver(account_deleted)
def forget_invitations(user: User, **kwargs: Any) -> None:
    """Their results stay, without a name, for the others' sake."""
    with all_clubs():
        Entry.objects.filter(Q(invited=user) | Q(user=user)).update(invited=None)


@receiver(collect_belongings)
def count_entries(guest: User, **kwargs: Any) -> list[str]:
    with all_clubs():
        count = entries_of(guest).count()
    return [ngettext("%(count)d event", "%(count)d events", count) % {"count": count}] if count else []


@receiver(collect_data)
def event_data(user: User, **kwargs: Any) -> dict[str, Any]:
    about = ("club__name", "event", "event__title", "event__format", "event__starts_at")
    with all_clubs():
        seats = StageSeat.objects.filter(entry__in=entries_of(user)).order_by("pk")
        organized = Event.objects.filter(Q(organizer=user) | Q(author=user)).order_by("created_at")
        return {
            "events": list(entries_of(user).values(*about, "state", "real_cards", "nertz_size", "place", "points")),
            "event_tables": list(seats.values("entry__event", "table__stage__number", "place", "round_scores")),
            "events_organized": list(organized.values("club__name", "id", "title", "description", "starts_at")),
        }
