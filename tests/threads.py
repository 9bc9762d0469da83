"""Races between requests, or between workers. The test needs `django_db(transaction=True)`."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from threading import Barrier

from django.core.exceptions import ValidationError
from django.db import connections

from clubs.scope import club_scope


def at_once(*jobs, club=None):
    """Starts them together, each in a thread with its own connection, and returns their results."""
    barrier = Barrier(len(jobs))

    def run(job):
        try:
            with club_scope(club) if club else nullcontext():
                barrier.wait()
                return job()
        finally:
            connections.close_all()

    with ThreadPoolExecutor(len(jobs)) as threads:
        return list(threads.map(run, jobs))


def is_allowed(act, *arguments):
    """For a race that somebody must lose."""
    try:
        act(*arguments)
    except ValidationError:
        return False
    return True
