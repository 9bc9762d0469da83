from celery import shared_task

from games.services import chat


@shared_task
def forget_old_chat() -> None:
    chat.forget_old()
