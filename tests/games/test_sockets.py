"""The table's consumer, behind the site's own routing."""

import pytest
from channels.db import database_sync_to_async
from django.contrib.sessions.models import Session
from django.db import OperationalError

from clubs import members
from clubs.scope import club_scope
from games.consumers import patrol
from games.live.client import Client
from games.live.protocol import CloseCode
from games.live.replica import Replica
from games.services import online, runtime
from tests.games.sockets import browser_sockets
from tests.games.tables import table_for
from tests.harness.waiting import eventually

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def table(private_club, owner, member):
    with club_scope(private_club):
        return table_for(private_club, owner, member, size=3)


@pytest.fixture
def browsers(client_for, owner, member, outsider):
    return {user.username: client_for(user) for user in (owner, member, outsider)}


@pytest.fixture
async def connect(table, browsers):
    async def connect(name, origin="http://testserver"):
        peer = await open_socket(browsers[name], f"/c/kitchen/ws/t/{table.id}/", origin)
        await eventually(lambda: peer.frames or peer.closed)
        return peer

    async with browser_sockets() as open_socket:
        yield connect


@pytest.mark.parametrize("origin", ["http://elsewhere.example", "http://testserver:8001", "null"])
async def test_a_socket_from_another_origin_is_refused(connect, origin):
    peer = await connect("Olive", origin)
    assert (peer.closed, peer.frames) == (403, [])


async def test_a_private_clubs_table_does_not_exist_for_an_outsider(connect):
    peer = await connect("Otto")
    assert (peer.closed, peer.frames) == (CloseCode.GONE, [])


async def test_logging_out_closes_the_socket_and_keeps_the_seat(connect, browsers):
    olive, mabel = await connect("Olive"), await connect("Mabel")
    await database_sync_to_async(browsers["Mabel"].post)("/accounts/logout/")
    await eventually(lambda: mabel.closed == CloseCode.FORBIDDEN and not olive.seats[1]["connection"])
    assert olive.closed is None


async def test_logging_out_while_the_socket_is_being_set_up_closes_it_too(connect, browsers, monkeypatch):
    async def log_out_instead(client):
        await database_sync_to_async(browsers["Mabel"].post)("/accounts/logout/")

    monkeypatch.setattr(Client, "send_snapshot", log_out_instead)
    assert (await connect("Mabel")).closed == CloseCode.FORBIDDEN


async def test_removal_from_the_club_closes_the_socket_and_frees_the_seat(connect, private_club, owner, member):
    def remove():
        with club_scope(private_club):
            members.remove(private_club, owner, member)

    olive, mabel = await connect("Olive"), await connect("Mabel")
    await database_sync_to_async(remove)()
    await eventually(lambda: mabel.closed == CloseCode.FORBIDDEN and len(olive.seats) == 1)


@pytest.mark.parametrize("change", ["removal", "expiry"])
async def test_a_lost_signal_is_made_up_for_by_the_regular_check(
    connect, private_club, owner, member, monkeypatch, change
):
    def lose_access():
        with club_scope(private_club):
            members.remove(private_club, owner, member) if change == "removal" else Session.objects.all().delete()

    monkeypatch.setattr(patrol, "RECHECK_S", 0.02)
    monkeypatch.setattr(runtime, "publish", lambda group, message: None)
    mabel = await connect("Mabel")
    await database_sync_to_async(lose_access)()
    await eventually(lambda: mabel.closed == CloseCode.FORBIDDEN)


async def test_a_socket_plays_on_while_the_database_is_down(connect, monkeypatch):
    failures = []

    def down(*args):
        failures.append(1)
        raise OperationalError

    monkeypatch.setattr(patrol, "RECHECK_S", 0.02)
    olive = await connect("Olive")
    monkeypatch.setattr(patrol, "_stale", down)
    await eventually(lambda: len(failures) > 1)
    olive.say(type="add_bot", n=1)
    await eventually(lambda: len(olive.seats) == 3)


async def test_a_peer_that_goes_in_the_middle_of_a_broadcast_costs_the_others_nothing(connect):
    olive, mabel = await connect("Olive"), await connect("Mabel")
    mabel.broken = True
    olive.say(type="add_bot", n=1)
    await eventually(lambda: len(olive.seats) == 3 and not olive.seats[1]["connection"])
    assert olive.closed is None


async def test_a_person_and_a_process_have_a_limit_of_sockets(connect, settings, monkeypatch):
    monkeypatch.setattr(online, "SOCKETS_A_PERSON", 2)
    settings.MAX_SOCKETS = 3
    peers = [await connect(name) for name in ("Olive", "Olive", "Olive", "Mabel", "Mabel")]
    assert [peer.closed for peer in peers] == [None, None, CloseCode.TOO_MANY_TABS, None, CloseCode.FULL]


async def test_a_removal_while_the_socket_is_still_opening_is_not_missed(
    connect, private_club, owner, member, monkeypatch
):
    poll = Replica.poll

    async def remove_and_poll(*args):
        monkeypatch.undo()
        await database_sync_to_async(members.remove)(private_club, owner, member)
        return await poll(*args)

    monkeypatch.setattr(Replica, "poll", remove_and_poll)
    mabel = await connect("Mabel")
    await eventually(lambda: mabel.closed == CloseCode.FORBIDDEN, seconds=patrol.RECHECK_S / 2)


async def test_a_command_that_finds_the_log_gone_closes_the_socket(connect, table):
    olive, store = await connect("Olive"), runtime.hub().store
    await store.unmark(table.id, 0, expire_ms=0)
    await store.marked()
    olive.say(type="add_bot", n=1)
    await eventually(lambda: olive.closed == CloseCode.GONE, seconds=10)
