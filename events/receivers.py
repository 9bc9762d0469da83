"""What events hear from the tables and from players' accounts."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q
from django.dispatch import receiver
from django.utils.translation import ngettext

from accounts.models import User
from accounts.signals import (
    account_deleted,
    collect_belongings,
    collect_data,
    guest_left_behind,
    guest_merged,
    guest_name_wanted,
    names_changed,
)
from clubs.scope import all_clubs
from events.kinds import EVENT
from events.models import Entry, Event, StageSeat, StageTable
from events.services import merging, names, notices, opening, scores
from events.services.access import entries_of
from events.services.changes import show
from events.services.finding import NOT_OVER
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
    merging.move_entries(guest, user)


@receiver([account_deleted, guest_left_behind])
def forget_invitations(user: User, **kwargs: Any) -> None:
    with all_clubs():
        Entry.objects.filter(Q(invited=user) | Q(user=user)).update(invited=None)


@receiver(account_deleted)
def forget_name(user: User, **kwargs: Any) -> None:
    """Their results stay, without a name, for the others' sake."""
    names.renew_on_pads([user])


@receiver(names_changed)
def show_new_names(keys: Sequence[str], **kwargs: Any) -> None:
    names.renew_on_pads(User.objects.filter(name_key__in=keys))


@receiver(guest_name_wanted)
def require_free_in_own_events(guest: User, name: str, **kwargs: Any) -> None:
    with all_clubs():
        for entry in entries_of(guest).filter(event__state__in=NOT_OVER).select_related("event"):
            names.require_free(entry.event, name, guest)


@receiver(collect_belongings)
def count_entries(guest: User, **kwargs: Any) -> list[str]:
    with all_clubs():
        count = entries_of(guest).count()
    return [ngettext("%(count)d event", "%(count)d events", count) % {"count": count}] if count else []


@receiver(collect_data)
def event_data(user: User, **kwargs: Any) -> dict[str, Any]:
    """With only the titles that they wrote themselves, since they may have left the club."""
    about = ("club__name", "event", "event__format", "event__starts_at")
    with all_clubs():
        seats = StageSeat.objects.filter(entry__in=entries_of(user)).order_by("pk")
        events = Event.objects.order_by("created_at")
        return {
            "events": list(entries_of(user).values(*about, "state", "real_cards", "nertz_size", "place", "points")),
            "event_tables": list(seats.values("entry__event", "table__stage__number", "place", "round_scores")),
            "events_organized": list(events.filter(organizer=user).values("club__name", "id", "starts_at")),
            "event_texts": list(events.filter(author=user).values("id", "title", "description")),
        }
