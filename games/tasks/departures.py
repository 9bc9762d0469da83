"""The tables hear of a departure at once, so that the next page shows it; or from a worker, after an outage."""

from typing import Any

from celery import Task, shared_task
from django.db import transaction
from django.dispatch import receiver

from accounts.models import User
from accounts.signals import account_deleted, guest_left_behind, guest_merged
from games.live.store import StoreUnavailable
from games.services import departures

until_the_store_answers = shared_task(autoretry_for=(StoreUnavailable,), retry_backoff=True, max_retries=8)


@until_the_store_answers
def hand_over(guest_id: int, user_id: int, table_ids: list[str]) -> None:
    departures.hand_over(guest_id, user_id, table_ids)


@until_the_store_answers
def vacate(user_id: int, table_ids: list[str]) -> None:
    departures.vacate(user_id, table_ids)


@receiver(guest_merged)
def hand_over_seats(guest: User, user: User, **kwargs: Any) -> None:
    if table_ids := departures.move_tables(guest, user):
        _after_commit(hand_over, guest.pk, user.pk, table_ids)


@receiver([account_deleted, guest_left_behind])
def vacate_seats(user: User, **kwargs: Any) -> None:
    if table_ids := departures.tables_to_tell(user):
        _after_commit(vacate, user.pk, table_ids)


def _after_commit(task: Task, *args: object) -> None:
    def run() -> None:
        try:
            task(*args)
        except StoreUnavailable:
            task.delay(*args)

    transaction.on_commit(run, robust=True)
