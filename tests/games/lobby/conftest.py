from functools import partial

import pytest

from clubs.scope import club_scope
from games.engine.cards import DECK
from games.live import decide, entries
from games.models import Table
from games.services import archive, logs, runtime
from tests.games.tables import table_for


@pytest.fixture(autouse=True)
def copied_on_request(monkeypatch):
    """The archive's own thread cannot see a test's transaction, so `Scene.sync` copies the log instead."""
    monkeypatch.setattr(runtime, "_report_marked", lambda table_id: None)


class Scene:
    """A real table, and its pages as each person's browser gets them."""

    def __init__(self, client_for, club, *users, **options):
        self.client_for, self.clients = client_for, {}
        self.table = table_for(club, *users, **{"size": 4, **options})

    def url(self, route, *args):
        return self.table.club.url(route, self.table.id, *args)

    def client(self, user):
        if user not in self.clients:
            self.clients[user] = self.client_for(user)
        return self.clients[user]

    def get(self, user, route, *args):
        return self.client(user).get(self.url(route, *args))

    def post(self, user, route, *args, **data):
        """Presses one of the page's buttons, and returns the refusal, if any."""
        response = self.client(user).post(self.url(route, *args), data, headers={"HX-Request": "true"})
        assert response.status_code == 200
        self.sync()
        return response.text.strip()

    def submit(self, decision, **arguments):
        assert logs.submit(self.table, partial(decision, **arguments)) is None
        self.sync()

    def connect(self, user):
        self.submit(decide.connect, user=user.pk, name=str(user), connection=f"c{user.pk}", if_vacant=False)

    def deal(self):
        self.submit(lambda table, at: entries.Dealt(at, (tuple(DECK),) * len(table.seats)))

    def sync(self):
        archive.archive_table(self.table.id)
        with club_scope(self.table.club):
            self.table.refresh_from_db(from_queryset=Table.objects.select_related("club", "room__club"))

    @property
    def view(self):
        return logs.look(self.table)

    @property
    def names(self):
        return [seat.name for seat in self.view.seats]


@pytest.fixture
def scene(client_for, default_club):
    """scene(*users, club=the default, **the options of table_for)"""
    return lambda *users, club=default_club, **options: Scene(client_for, club, *users, **options)
