from celery import shared_task

from pads.services import keeping


@shared_task
def forget_unsaved_pads() -> None:
    keeping.forget_unsaved()
