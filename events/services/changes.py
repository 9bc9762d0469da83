"""The one way to change an event."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Model
from django.utils.translation import gettext as _

from accounts.limits import allow
from accounts.models import User
from clubs.audit import record
from events.acts import Act
from events.models import Event, Stage, StageTable
from events.services.access import require_not_over, require_organizer
from events.signals import event_changed
from games.services import news

CHANGES_A_MINUTE = 20
ORGANIZERS_CHANGES_A_MINUTE = 150


@contextmanager
def locked(event: Event, *rows: Model) -> Iterator[None]:
    """Holds the event's row, so that all who change it take turns, and reads it and these rows of it afresh."""
    with transaction.atomic():
        held = Event.objects.select_for_update(no_key=True, of=["self"])
        event.refresh_from_db(from_queryset=held.select_related("club"))
        for row in rows:
            _read_again(row)
        yield


@contextmanager
def changing(event: Event, *rows: Model) -> Iterator[None]:
    """Afterwards its page shows the change, and a task does what follows from it."""
    with locked(event, *rows):
        yield
        show(event)
        event_changed.send(Event, event_id=event.pk)


@contextmanager
def as_entrant(event: Event, actor: User, *rows: Model) -> Iterator[None]:
    _check_rate(actor, "event-change", CHANGES_A_MINUTE)
    with changing(event, *rows):
        require_not_over(event)
        yield


@contextmanager
def as_organizer(event: Event, actor: User, *rows: Model, even_if_over: bool = False) -> Iterator[None]:
    require_organizer(event, actor)
    _check_rate(actor, "event-organizing", ORGANIZERS_CHANGES_A_MINUTE)
    with changing(event, *rows):
        if not even_if_over:
            require_not_over(event)
        yield


def update(row: Model, **values: object) -> None:
    """Writes only these fields, since archiving writes others without the event's lock."""
    for name, value in values.items():
        setattr(row, name, value)
    row.save(update_fields=list(values))


def show(event: Event) -> None:
    news.tell_followers(event.follow_key, "event")


def audit(
    event: Event,
    actor: User,
    act: Act,
    about: Stage | StageTable | None = None,
    target: User | None = None,
    note: str = "",
) -> None:
    """People are named only as the `target`, so that deleting an account takes the name out of the log."""
    stage = about.stage if isinstance(about, StageTable) else about
    numbers = {"stage": stage, "table": about if isinstance(about, StageTable) else None}
    where = {name: row.number for name, row in numbers.items() if row}
    title = event.title or f"{event.format} of {event.starts_at.astimezone(event.club.zone):%Y-%m-%d}"
    detail = ", ".join([title, *(f"{name} {number}" for name, number in where.items())])
    record(event.club, actor, act, target, f"{detail}: {note}" if note else detail, event=event.pk, **where)


def _read_again(row: Model) -> None:
    stored = type(row)._default_manager.filter(pk=row.pk).values().first()
    if stored is None:
        raise ValidationError(_("That has changed in the meantime. Please look again."), "gone")
    for name, value in stored.items():
        setattr(row, name, value)


def _check_rate(actor: User, action: str, limit: int) -> None:
    if not allow(action, actor.pk, limit, 60):
        message = _("You can make %(limit)d changes per minute. Please wait a moment.")
        raise ValidationError(message, "too_many_changes", {"limit": limit})
