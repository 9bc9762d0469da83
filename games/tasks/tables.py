from typing import Any

from celery import shared_task
from django.dispatch import receiver

from games.services import archive
from games.signals import table_marked


@shared_task
def archive_table(table_id: str) -> None:
    """Not retried: the table stays marked until this succeeds, and the sweep sends it again."""
    archive.archive_table(table_id)


@shared_task
def sweep_tables() -> None:
    for table_id in archive.tables_to_archive():
        archive_table.apply_async((table_id,), expires=60)


@receiver(table_marked)
def archive_soon(table_id: str, **kwargs: Any) -> None:
    archive_table.delay(table_id)
