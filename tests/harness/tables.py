"""Setting up tables on a running site, and checking what became of them."""

import json
from urllib.error import HTTPError

from games.engine.cards import DECK
from games.engine.record import read_record
from games.engine.replay import outcome
from tests.harness.player import Player
from tests.harness.waiting import eventually

OPEN_TABLES = """
    import json
    from django.test import Client
    from msgspec.structs import replace
    from accounts.guests import suggest_name
    from accounts.models import User
    from clubs.models import DEFAULT_SLUG, Club
    from clubs.scope import club_scope
    from games.bots.profile import Profile
    from games.engine.rules import Rules
    from games.kinds import KINDS
    from games.services.tables import Setup, open_table

    users = [User.objects.create_user(suggest_name(), is_guest=True) for _ in range({people} + {pairs})]
    clients = [Client() for _ in users]
    for client, user in zip(clients, users):
        client.force_login(user)
    with club_scope(club := Club.objects.get(slug=DEFAULT_SLUG)):
        setup = Setup(rules=Rules(**{rules}), decks={decks}, bots=[Profile(pace_ms=200)] * {bots}, auto_start=True)
        setup = replace(setup, size={size}, partners=dict(zip((user.pk for user in users), users[{people} :])))
        tables = [open_table(club, KINDS["{kind}"], users[:{people}], setup).url for _ in range({tables})]
    print(json.dumps([[client.session.session_key for client in clients], tables]))
"""


def deck(*first):
    """These cards, and then the rest."""
    return [*first, *(card for card in DECK if card not in first)]


def stacked_tables(site, rules, decks, tables=1, bots=0, kind="casual", pairs=0, size=None):
    """Players spread over the site's web processes, and tables that deal `decks[round][seat]`, bots last.
    So many of the first seats have `pairs`: their second players come last, each at another process than the first."""
    people = len(decks[0]) - bots
    code = OPEN_TABLES.format(
        people=people, bots=bots, rules=rules, decks=decks, tables=tables, kind=kind, pairs=pairs, size=size
    )
    sessions, paths = json.loads(site.shell(code))
    places = [*range(people), *range(1, pairs + 1)]
    return [
        Player(site.urls[at % len(site.urls)], session=key) for at, key in zip(places, sessions, strict=True)
    ], paths


async def archived_record(player, tab, table):
    """The record, which must replay to the table's totals, and to its winner if all stayed and were placed."""

    def whole_record():
        try:
            record = read_record(player.record(table))
        except HTTPError as error:
            error.close()
            assert error.code == 404
            return None
        return len(record.rounds) >= len(tab.table["results"]) and record

    record = await eventually(whole_record, what="the match to be archived")
    replayed = outcome(record)
    assert replayed["totals"] == [seat["total"] for seat in tab.table["seats"]]
    verdict = tab.table["verdict"]
    if None not in verdict["places"] and not any(person["left"] for person in verdict["people"]):
        assert replayed["winner"] == tab.table["winner"] is not None
    return record
