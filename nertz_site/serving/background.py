"""Celery's two kinds of process."""

import gc
import os

from nertz_site.celery import app
from nertz_site.serving.heap import settle

WORKER_THREADS = 2  # more would only take the GIL from the bot host


def run_worker() -> None:
    # The bot host is a thread of the worker, so the pool must not fork.
    options = ["--pool=threads", f"--concurrency={WORKER_THREADS}", f"--hostname=nertz-{os.getpid()}@%h"]
    settle()
    gc.set_threshold(2000, 5, 5)  # unlike moves, tasks leave cycles behind
    app.start(["--quiet", "worker", *options, "--without-mingle", "--without-gossip", "--without-heartbeat"])


def run_beat() -> None:
    # No schedule file: periodic tasks find their own work, so it does not matter when they last ran.
    app.start(["--quiet", "beat", "--scheduler=celery.beat:Scheduler"])
