from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from nertz_site.serving import preflight
from nertz_site.serving.background import run_worker
from nertz_site.serving.redis_check import check_redis


class Command(BaseCommand):
    help = "Runs one Celery worker with its bot host. Some `nertz serve` must migrate the database and run beat."
    requires_system_checks: list[str] = []

    def handle(self, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("A worker needs REDIS_URL. Standalone, `nertz serve` does this work itself.")
        check_redis()
        preflight.check_database()
        print("The Nertz worker is starting. Ctrl+C stops it.", flush=True)
        run_worker()
