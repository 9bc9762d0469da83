import asyncio
import json
from contextlib import AsyncExitStack, ExitStack

import pytest
from channels.db import database_sync_to_async

from clubs import members
from games.consumers import nudges
from games.live.groups import running
from games.live.protocol import CloseCode
from games.services import bulletin, news, online, runtime
from nertz_site.asgi import sockets
from tests.harness.waiting import eventually

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def sessions(client_for, private_club, owner, member, outsider):
    return {user: client_for(user).session.session_key for user in (owner, member, outsider)}


@pytest.fixture
async def listen(sessions):
    """Opens the private club's news socket, and returns the list of its topics and its close code, as they come."""

    async def listen(user):
        heard, inbox = [], asyncio.Queue()
        inbox.put_nowait({"type": "websocket.connect"})
        inbox.put_nowait({"type": "websocket.receive", "text": "hello"})

        async def take(message):
            if message["type"] != "websocket.accept":
                heard.append(message.get("code") or json.loads(message["text"])["topic"])

        headers = [(b"host", b"testserver"), (b"cookie", f"sessionid={sessions[user]}".encode())]
        scope = {"type": "websocket", "path": "/c/kitchen/ws/news/", "headers": headers, "query_string": b""}
        await stack.enter_async_context(running(sockets(scope, inbox.get, take)))
        await eventually(lambda: heard)
        return heard

    hub = runtime.hub()
    async with AsyncExitStack() as stack:
        yield listen
    await asyncio.get_running_loop().shutdown_default_executor()
    await hub.store.close()


async def test_a_page_hears_its_own_player_and_club_and_an_outsider_nothing(
    listen, private_club, other_club, owner, member, outsider
):
    olive, mabel, otto = [await listen(user) for user in (owner, member, outsider)]
    await database_sync_to_async(news.tell_user)(owner.pk, "inbox")
    await database_sync_to_async(news.tell_club)(other_club.pk, "elsewhere")
    await database_sync_to_async(news.tell_club)(private_club.pk, "lobby")
    await eventually(lambda: len(olive) == 3 and "lobby" in mabel)
    assert (set(olive), mabel, otto) == ({"connected", "inbox", "lobby"}, ["connected", "lobby"], [CloseCode.GONE])


async def test_a_burst_of_nudges_goes_out_twice_and_holds_up_no_other_topic(listen, private_club, owner, monkeypatch):
    heard = await listen(owner)
    monkeypatch.setattr(nudges, "LONGER_RESTS_S", {"lobby": 1})
    await database_sync_to_async(news.tell_club)(private_club.pk, "lobby")
    await eventually(lambda: "lobby" in heard)
    await database_sync_to_async(
        lambda: [news.tell_club(private_club.pk, topic) for topic in ["lobby"] * 10 + ["queue"]]
    )()
    await eventually(lambda: heard.count("lobby") == 2)
    assert sorted(heard) == ["connected", "lobby", "lobby", "queue"]


async def test_a_removed_members_socket_closes(listen, private_club, owner, member):
    heard = await listen(member)
    await database_sync_to_async(members.remove)(private_club, owner, member)
    await eventually(lambda: CloseCode.FORBIDDEN in heard)


async def test_people_are_counted_once_however_many_pages(listen, private_club, other_club, owner, member, outsider):
    for user in (owner, owner, member, outsider):
        await listen(user)
    assert (online.count(private_club), online.count(other_club), online.count()) == (2, 0, 2)


def test_people_in_other_processes_count_until_they_go(club, monkeypatch):
    def in_another_process(*people):
        with monkeypatch.context() as other, ExitStack() as visits:
            other.setattr(bulletin, "PROCESS", "other")
            for person in people:
                visits.enter_context(online.visiting(club, person))
            bulletin.post("online", set(online._visits))

    in_another_process("Ann", "Ben")
    with online.visiting(club, "Ann"), online.visiting(club, "Cat"):
        assert online.count(club) == 3
    in_another_process()
    assert online.count(club) == 0
