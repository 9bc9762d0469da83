from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connections


@pytest.fixture
def at_once(transactional_db):
    """at_once(f, g, ...) runs each in a thread with its own connection, and returns their results."""

    def at_once(*functions):
        barrier = Barrier(len(functions))

        def run(function):
            try:
                barrier.wait()
                return function()
            finally:
                connections.close_all()

        with ThreadPoolExecutor(len(functions)) as threads:
            return list(threads.map(run, functions))

    return at_once
