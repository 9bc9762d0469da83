from contextlib import ExitStack, closing

import pytest

from tests.browser.table.hands import sign_in
from tests.browser.table.link import Link
from tests.browser.table.stage import Stage
from tests.harness.player import Player


@pytest.fixture
def seated(visitor):
    """Opens a table's page with the cookies of a `Player`, at their web process unless `through` is given."""

    def open_page(player, path, through=None, **options):
        page = sign_in(visitor(**options), player)
        page.goto((through or player.url) + path)
        return page

    return open_page


@pytest.fixture
def link(site):
    """Ask for this before `seated`, so that the links outlast the pages."""
    with ExitStack() as stack:
        yield lambda delay=0: stack.enter_context(closing(Link(site.url, delay)))


@pytest.fixture(scope="session")
def some_table(site):
    host = Player(site.url)
    return site.url + host.post("/play/friends/")


@pytest.fixture
def staged(visitor, some_table):
    return lambda **options: Stage(visitor(**options), some_table)
