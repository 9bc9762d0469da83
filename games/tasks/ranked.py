from celery import shared_task

from games.services.ranked import queue, standings


@shared_task
def retire_inactive_players() -> None:
    queue.forget_lapsed()
    standings.retire_inactive()
