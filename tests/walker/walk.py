"""Asks for every address of some routes, and undoes what each request did."""

import re
from contextlib import contextmanager
from copy import deepcopy
from typing import NamedTuple

from django.contrib.messages import get_messages
from django.core.cache import cache
from django.db import connection, transaction

from tests.walker.examples import usual_query, visits
from tests.walker.routes import Route, body
from tests.walker.world import MODELS

WRITE = re.compile(r'(?:INTO|UPDATE|DELETE FROM) "(\w+)"')


class Answer(NamedTuple):
    route: Route
    method: str
    address: str
    status: int
    text: str  # the body
    sent: str  # the address, query and form
    received: str  # the body, headers and messages
    changed: bool  # whether any of the world's club's rows did
    content_type: str
    messages: list[str]  # for the next page

    @property
    def request(self):
        return f"{self.method} {self.address}"

    def shows(self, markers):
        """The names of those markers, a dict of texts, that the answer holds and the request did not."""
        return {name for name, marker in markers.items() if marker in self.received and marker not in self.sent}


@contextmanager
def noting_writes():
    """Gives the set of the database's tables that are written."""
    written = set()

    def note(execute, sql, *args):
        written.update(WRITE.findall(sql))
        return execute(sql, *args)

    with connection.execute_wrapper(note):
        yield written


@contextmanager
def undone(browser):
    """So that a request which logs out or closes a club spoils nothing for the next. A live table's log stays."""
    cookies = deepcopy(browser.cookies)
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    browser.cookies = cookies
    cache.clear()


def walk(browser, routes, world, ask=True, **parameters):
    """GETs and POSTs each route, and yields the answers. `ask` puts the world's ids in the query too, and
    `parameters` replace the examples' own, as `table_id=` does to try every route with one table."""
    rows = {model: world.rows(model) for model in MODELS}
    query = usual_query(world) if ask else {}
    for route in routes:
        for address, form in visits(route, world, **parameters):
            for method, send, data in [("GET", browser.get, {}), ("POST", browser.post, form)]:
                with undone(browser), noting_writes() as written:
                    response = send(address, data, query_params=query)
                    changed = any(world.rows(each) != rows[each] for each in rows if each._meta.db_table in written)
                text, notices = body(response), [str(each) for each in get_messages(response.wsgi_request)]
                received = " ".join([text, *response.headers.values(), *notices])
                sent = f"{address} {query} {data}"
                status, kind = response.status_code, response.get("Content-Type", "")
                yield Answer(route, method, address, status, text, sent, received, changed, kind, notices)
