from celery import shared_task

from games.services.rooms import keeping


@shared_task
def forget_unused_rooms() -> None:
    keeping.forget_unused()
