from typing import Any

from celery import shared_task
from django.db import transaction
from django.dispatch import receiver

from accounts.models import User
from accounts.signals import account_deleted, shut_out
from clubs.models import Club
from clubs.scope import club_scope
from clubs.signals import club_closed
from events.models import Event
from events.services import departures, progress, uptime
from events.services.finding import NOT_OVER
from events.signals import event_changed


@shared_task
def advance_event(event_id: str) -> None:
    """Not retried: whatever is still due, the sweep finds."""
    progress.advance(event_id)


@shared_task
def sweep_events() -> None:
    due = progress.due_events()
    uptime.note(uptime.TASKS)
    for event_id in due:
        advance_event.apply_async((event_id,), expires=60)


@shared_task
def look_again_at(user_id: int) -> None:
    """If this is lost, the next stage to begin withdraws them."""
    departures.look_again_at(user_id)


@receiver(event_changed)
def advance_soon(event_id: str, **kwargs: Any) -> None:
    transaction.on_commit(lambda: advance_event.delay(event_id), robust=True)


@receiver(shut_out)
def look_again_soon(user_id: int, **kwargs: Any) -> None:
    transaction.on_commit(lambda: look_again_at.delay(user_id), robust=True)


@receiver(account_deleted)
def withdraw_soon(user: User, **kwargs: Any) -> None:
    look_again_soon(user.pk)


@receiver(club_closed)
def cancel_soon(club: Club, **kwargs: Any) -> None:
    with club_scope(club):
        for event_id in Event.objects.filter(state__in=NOT_OVER).values_list("pk", flat=True):
            advance_soon(event_id)
