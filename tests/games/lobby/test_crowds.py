"""What many pages show at once is rendered once and sent, and each still gets only what it may see."""

import pytest
from channels.db import database_sync_to_async as in_thread
from django.db import connection
from django.test.signals import template_rendered
from django.test.utils import CaptureQueriesContext

from accounts.blocks import block
from accounts.models import User
from clubs.scope import club_scope
from games.consumers import news as news_consumer
from games.consumers import nudges
from games.consumers.table import TableAudience
from games.live import decide
from games.services import chat, news
from games.services.lobby_list import LobbyList
from tests.games.sockets import browser_sockets
from tests.harness.waiting import eventually

with_sockets = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def short_rests(monkeypatch):
    monkeypatch.setattr(news_consumer.ClubAudience, "rest_s", 0.01)
    monkeypatch.setattr(TableAudience, "rest_s", 0.01)


@pytest.fixture
def rendered():
    names = []

    def note(template, **kwargs):
        names.append(template.name)

    template_rendered.connect(note)
    yield names
    template_rendered.disconnect(note)


@pytest.fixture
def crowd(db):
    return [User.objects.create_user(f"Fan {number}") for number in range(30)]


def lists(peer):
    return [frame for frame in peer.frames if "order" in frame]


def lines(peer):
    return [line for frame in peer.frames for line in frame.get("lines", ())]


@with_sockets
async def test_a_lobby_page_gets_only_the_rows_that_changed_and_another_page_only_a_nudge(scene, client, owner, member):
    async with browser_sockets() as connect:
        first = await in_thread(scene)(owner, public=True)
        in_lobby, elsewhere = await connect(client, "/ws/news/"), await connect(client, "/ws/news/")
        elsewhere.say()
        await eventually(lambda: elsewhere.frames)
        in_lobby.say(lobby=1)
        await eventually(lambda: lists(in_lobby))
        second = await in_thread(scene)(member, public=True)
        old, new = (f"table-{room.table.id}" for room in (first, second))
        await eventually(lambda: new in lists(in_lobby)[-1]["order"])
        assert lists(in_lobby)[-1]["order"] == ["lobby-head", "lobby-waiting", old, new, "lobby-foot"]
        assert set(lists(in_lobby)[-1]["parts"]) == {"lobby-head", new}

        await in_thread(first.submit)(decide.close, ending="closed")
        await eventually(lambda: old not in lists(in_lobby)[-1]["order"])
        assert set(lists(in_lobby)[-1]["parts"]) == {"lobby-head"}
        assert {"topic": "lobby"} in elsewhere.frames and not lists(elsewhere)


def test_the_list_is_read_and_rendered_once_for_a_crowd(scene, default_club, owner, crowd, rendered):
    for _ in range(3):
        scene(owner, public=True)
    with club_scope(default_club):
        tables = LobbyList(default_club)
        tables.parts(crowd[0], 1, may_play=True)
        with CaptureQueriesContext(connection) as queries:
            for number, user in enumerate(crowd):
                tables.parts(user, number, may_play=True)
    assert (len(queries), rendered.count("games/lobby/list_row.html")) == (0, 3)


def test_each_in_a_crowd_gets_the_list_that_their_own_page_has(scene, default_club, owner, outsider, guest, member):
    room = scene(owner, guest, public=True)
    scene(member, public=True)
    block(owner, outsider)
    room.post(owner, "table_remove", 1, occupant="Gus")
    viewers = [owner, outsider, guest, member, User.objects.create_user("Nobody Special")]
    with club_scope(default_club):
        tables = LobbyList(default_club)
        shared = [tables.parts(user, 1, may_play=True) for user in viewers]
    assert shared == [room.client(user).get("/lobby/").context["parts"] for user in viewers]
    assert len({str(parts) for parts in shared}) == len(viewers)


@with_sockets
async def test_a_line_of_chat_goes_to_exactly_those_whose_page_would_show_it(scene, owner, outsider, member, guest):
    child = await in_thread(User.objects.create_user)("Child")
    await in_thread(block)(outsider, owner)
    readers = [owner, member, outsider, guest, child, None]
    async with browser_sockets() as connect:
        room = await in_thread(scene)(owner, public=True)
        path = f"/ws/t/{room.table.id}/"
        peers = [await connect(await in_thread(room.client)(user), path) for user in readers]
        await eventually(lambda: all(peer.frames for peer in peers))
        await User.objects.filter(pk=child.pk).aupdate(family_mode=True)  # with no word to the socket
        await in_thread(room.post)(owner, "chat_say", text="<b>typed</b>")
        await in_thread(room.post)(owner, "chat_say", phrase="luck")
        await in_thread(room.post)(member, "chat_say", phrase="hello")
        await eventually(lambda: all("Hello!" in "".join(lines(peer)) for peer in peers))
        assert [len(lines(peer)) for peer in peers] == [3, 3, 1, 2, 2, 2]
        assert "&lt;b&gt;typed" in lines(peers[1])[0]
        for user, peer in zip(readers, peers, strict=True):
            page = (await in_thread(room.get)(user, "chat")).text
            assert all(line in page for line in lines(peer)) and page.count("data-message") == len(lines(peer))


def test_a_line_costs_a_crowd_what_it_costs_one_reader(scene, default_club, owner, crowd, rendered):
    room = scene(owner)
    with club_scope(default_club):
        said = [chat.say(room.table, owner, text="Hello, all").pk]
        with CaptureQueriesContext(connection) as for_one:
            chat.render_new(said, crowd[:1])
        rendered.clear()
        with CaptureQueriesContext(connection) as for_all:
            shown = chat.render_new(said, crowd)
    assert all(len(shown[user.pk]) == 1 for user in crowd)
    assert (len(for_all), len(rendered)) == (len(for_one), 1)


@with_sockets
async def test_a_tables_socket_keeps_to_the_limit_on_nudges(scene, client, owner, monkeypatch):
    monkeypatch.setattr(nudges, "LONGER_RESTS_S", {"room": 60})
    async with browser_sockets() as connect:
        room = await in_thread(scene)(owner)
        peer = await connect(client, f"/ws/t/{room.table.id}/")
        await eventually(lambda: peer.frames)
        for topic in ["room"] * 10 + ["result"] * 2:
            await in_thread(news.tell_table)(room.table.id, topic)
        await eventually(lambda: peer.frames.count({"type": "news", "topic": "result"}) == 2)
        assert peer.frames.count({"type": "news", "topic": "room"}) == 1
