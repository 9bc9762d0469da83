"""Runs inside a site that has a release's data, and prints what this version makes of it."""

import json
from functools import partial
from io import StringIO
from pathlib import Path

from django.contrib.auth import get_user
from django.core.management import call_command
from django.test import Client

from clubs.scope import all_clubs, club_scope
from events.models import Event
from games.live import decide
from games.live import entries as e
from games.live import protocol as p
from games.live.fold import fold
from games.live.store import to_entry
from games.models import Match, Table
from games.services import archive, logs, runtime
from games.signals import table_marked
from nertz_site.serving.preflight import prepare_database
from tests.events import steps as events
from tests.releases.figures import cards_on, figures, replayed


def open_site(folder):
    expected = json.loads(Path(folder, "expected.json").read_bytes())
    prepare_database()
    found = {"figures": figures()}

    call_command("ratings", "rebuild", stdout=StringIO())
    found["rebuilt"] = list(figures()["ranked results"].values())

    guest, player = Client(headers={"host": "localhost"}), Client(headers={"host": "localhost"})
    guest.cookies[expected["guest"].get("cookie", "sessionid")] = expected["guest"]["session"]
    guest.get("/")
    player.post("/accounts/login/", {"login": expected["login"]["name"], "password": expected["login"]["password"]})
    found["logged in"] = [str(get_user(browser)) for browser in (player, guest)]
    found["pages"] = {path: player.get(path).status_code for path in expected["pages"]}

    table_marked.receivers.clear()  # or a thread would archive while we look
    found["marked"] = sorted(archive.tables_to_archive())
    found["cards"], found["refusals"] = resume(expected["running"])
    for table_id in found["marked"]:
        archive.archive_table(table_id)
    with all_clubs():
        matches = Match.objects.filter(table__in=found["marked"])
        found["archived"] = {match.table_id: {"ending": match.ending, **replayed(match)} for match in matches}
    if event_id := expected.get("event"):
        found["event"] = play_on(event_id)
    print(json.dumps(found))


def play_on(event_id):
    """The organizer writes the last round on the pad. Gives the state of that stage."""
    with all_clubs():
        event = Event.objects.select_related("club").get(pk=event_id)
    with club_scope(event.club):
        events.write_round(events.tables(event)[0], event.organizer, number=2)
        events.advance(event)
        return event.stages.first().state


def resume(running):
    """The host comes back, and plays the round out. Gives the cards as they were left, and each step's refusal."""
    with all_clubs():
        table = Table.objects.get(id=running["table"])
        assert table.room.code and table.room.members.filter(user=running["host"]).exists()
    left = fold(map(to_entry, runtime.run(lambda hub: hub.store.read(table.id))))
    host = {"user": running["host"], "connection": "new"}
    commands = [*(p.Play(left.number, card, "f") for card in running["plays"]), p.Call(left.number)]
    steps = [
        partial(decide.disconnect, connection=left.seats[0].connection, lapsed=True),
        partial(decide.connect, **host, name="Host", if_vacant=False),
        lambda state, at: e.Go(at),  # without the countdown's three seconds
        *(partial(decide.seat_command, **host, command=command) for command in commands),
    ]
    return cards_on(left), [refusal for step in steps if (refusal := logs.submit(table, step))]
