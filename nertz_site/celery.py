"""The Celery app. Standalone there is no worker, and the same tasks run in threads of the server."""

import asyncio
import logging
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from celery import Celery, Task, bootsteps
from celery.exceptions import Retry
from django.conf import settings
from django.db import connections

logger = logging.getLogger(__name__)

# Two, so that a slow mail server does not hold up archiving.
_threads = ThreadPoolExecutor(2, thread_name_prefix="task")


class SiteTask(Task):
    def apply_async(self, args: Any = None, kwargs: Any = None, *more: Any, **options: Any) -> Any:
        if settings.REDIS_URL or self.app.conf.task_always_eager:
            return super().apply_async(args, kwargs, *more, **options)
        run = partial(self._run_here, args or (), kwargs or {}, options.get("retries", 0))
        if not options.get("countdown"):
            return _threads.submit(run)
        retry = threading.Timer(options["countdown"], _threads.submit, [run])
        retry.daemon = True
        retry.start()
        return None

    def _run_here(self, args: Any, kwargs: Any, retries: int) -> None:
        # Celery retries only a task that has a request.
        self.push_request(args=args, kwargs=kwargs, retries=retries, called_directly=False)
        try:
            self.run(*args, **kwargs)
        except Retry as retry:
            logger.info("Task %s: %s", self.name, retry)
        except Exception:
            logger.exception("Task %s failed", self.name)
        finally:
            self.pop_request()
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
