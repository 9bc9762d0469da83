"""The Celery app. Standalone there is no worker, and the same tasks run in threads of the server."""

import asyncio
import logging
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from celery import Celery, Task, bootsteps
from django.conf import settings
from django.db import connections

logger = logging.getLogger(__name__)

# Two, so that a slow mail server does not hold up archiving.
_threads = ThreadPoolExecutor(2, thread_name_prefix="task")


class SiteTask(Task):
    def apply_async(self, args: Any = None, kwargs: Any = None, *more: Any, **options: Any) -> Any:
        if settings.REDIS_URL or self.app.conf.task_always_eager:
            return super().apply_async(args, kwargs, *more, **options)
        return _threads.submit(self._run_here, args or (), kwargs or {})

    def _run_here(self, args: Any, kwargs: Any) -> None:
        try:
            self.run(*args, **kwargs)
        except Exception:
            logger.exception("Task %s failed", self.name)
        finally:
            connections.close_all()


class BotHostStep(bootsteps.StartStopStep):
    """Each worker hosts bots beside its tasks; a task for each move or round would be too slow to take over."""

    requires = ("celery.worker.components:Pool",)
    _stop: Callable[[], None] | None = None

    def start(self, parent: Any) -> None:
        from games.services.hosting import start_bot_host  # which needs Django to be set up

        self._stop = start_bot_host()

    def stop(self, parent: Any) -> None:
        if self._stop:
            self._stop()


async def run_schedule() -> None:
    """Stands in for Celery beat."""

    async def repeat(name: str, seconds: float) -> None:
        while True:
            await asyncio.wrap_future(app.tasks[name].delay())  # type: ignore[arg-type]
            await asyncio.sleep(seconds)

    await asyncio.gather(*(repeat(job["task"], job["schedule"]) for job in settings.CELERY_BEAT_SCHEDULE.values()))


os.environ.setdefault("DJANGO_SETTINGS_MODULE", "nertz_site.settings")
app = Celery("nertz", task_cls=SiteTask)
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()  # for every thread
app.steps["worker"].add(BotHostStep)
