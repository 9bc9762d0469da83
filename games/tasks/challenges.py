"""Each periodic task finds its own work, so a run that is missed or made twice does no harm."""

from typing import Any

from celery import shared_task
from django.db import transaction
from django.dispatch import receiver

from accounts.signals import shut_out
from games.live.store import StoreUnavailable
from games.services import inbox
from games.services.challenges import attempts, daily, results


@shared_task
def keep_deadlines() -> None:
    results.keep_deadlines()


@shared_task
def turn_over_dailies() -> None:
    daily.turn_over()


@shared_task
def forget_old_notices() -> None:
    inbox.forget_old_notices()


@shared_task(autoretry_for=(StoreUnavailable,), retry_backoff=True, max_retries=8)
def stop_waiting_for(user_id: int, club_id: int | None) -> None:
    attempts.stop_waiting_for(user_id, club_id)


@receiver(shut_out)
def stop_waiting_soon(user_id: int, club_id: int | None, **kwargs: Any) -> None:
    transaction.on_commit(lambda: stop_waiting_for.delay(user_id, club_id), robust=True)
