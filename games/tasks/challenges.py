"""Each of these finds its own work, so a run that is missed or made twice does no harm."""

from celery import shared_task

from games.services import inbox
from games.services.challenges import daily, results


@shared_task
def keep_deadlines() -> None:
    results.keep_deadlines()


@shared_task
def turn_over_dailies() -> None:
    daily.turn_over()


@shared_task
def forget_old_notices() -> None:
    inbox.forget_old_notices()
