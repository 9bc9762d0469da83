"""A match by invitation is private. Every page and socket is tried by strangers, with and without its shared link."""

import re
from functools import partial
from types import SimpleNamespace

import pytest
from asgiref.sync import sync_to_async

from accounts.models import User
from clubs.scope import club_scope
from games.engine.rules import Rules
from games.live import decide
from games.models.challenges import Audience
from games.services import archive, chat, logs, news, runtime
from games.services.challenges import results
from games.services.rooms import next_match
from tests.events.steps import event_in
from tests.games.challenges.attempts import challenge_in, move_deadline, play
from tests.games.matches import stored_match
from tests.games.sitting import Sitting
from tests.games.sockets import browser_sockets
from tests.games.tables import table_for
from tests.harness.waiting import eventually
from tests.moderation.steps import say
from tests.walker.routes import AT_THE_ROOT, IN_A_CLUB, SOCKETS
from tests.walker.walk import walk

pytestmark = pytest.mark.slow

CHAT, LATER_CHAT, WATCHER = "We are away all August", "The key is under the mat", "Quiet Aunt"


def family_evening(club, parent, child):
    """A finished match by invitation, at which a watcher spoke too, and its rematch, at which both have their seats."""
    table = stored_match(club, [parent, child], public=False).table
    watcher = User.objects.create_user(WATCHER)
    line = say(table, watcher, CHAT)
    with club_scope(club):
        rematch = next_match.play_again(table, parent)
    say(rematch, parent, LATER_CHAT)
    secrets = {
        "chat": CHAT,
        "later chat": LATER_CHAT,
        "watcher": WATCHER,
        "rematch": rematch.id,
        "code": rematch.room.spaced_code,
    }
    secrets["link"] = rematch.room.key
    return SimpleNamespace(table=table, line=line, watcher=watcher, rematch=rematch, secrets=secrets)


def log_of(table):
    return runtime.run(lambda hub: hub.store.read(table.id))


@pytest.fixture
def parent(db):
    return User.objects.create_user("Petra")


@pytest.fixture
def child(db):
    return User.objects.create_user("Kit", is_guest=True)


def walk_with_the_link(browser, world, evening):
    """Every address is about the shared match, its line of chat and that line's author."""
    world.table, world.message, world.member = evening.table, evening.line, evening.watcher
    routes = AT_THE_ROOT if world.club.is_default else IN_A_CLUB
    # An account's name is no secret from whoever has its id, on the pages that are about that account.
    for answer in walk(browser, routes, world, table_id=evening.table.id):
        shown = answer.shows(evening.secrets)
        about_the_table = "table_id" in answer.route.parameters and answer.route.name != "invite_from_room"
        yield answer, shown if about_the_table else shown - {"watcher"}


@pytest.mark.parametrize("stranger", ["visitor", "guest", "player", "member of the club"])
def test_a_shared_link_gives_no_chat_and_no_seat_at_any_address(
    world_in, default_club, club, parent, child, guest, outsider, enrol, client_for, stranger
):
    here = club if stranger == "member of the club" else default_club
    for user in (parent, child, outsider):
        enrol(user, club)
    world, evening = world_in(here), family_evening(here, parent, child)
    browser, log = client_for({"visitor": None, "guest": guest}.get(stranger, outsider)), log_of(evening.rematch)
    opened = set()
    for answer, shown in walk_with_the_link(browser, world, evening):
        assert shown == set(), answer.request
        opened |= {answer.route.name} if answer.status == 200 else set()
    assert opened >= {"match", "replay", "review", "record"}
    assert log_of(evening.rematch) == log


def test_the_same_walk_by_one_of_its_players_finds_the_chat_and_a_seat(
    world_in, club, parent, child, enrol, client_for
):
    world, evening = world_in(club), family_evening(club, enrol(parent, club), enrol(child, club))
    log = log_of(evening.rematch)
    found = set().union(*(shown for _, shown in walk_with_the_link(client_for(child), world, evening)))
    assert found >= {"chat", "watcher", "rematch"}
    assert log_of(evening.rematch) != log, "the walk reaches their seat at the next match, if only to give it up"


def test_without_the_link_no_address_leads_a_stranger_to_it(
    world_in, default_club, club, parent, child, outsider, enrol, client_for
):
    enrol(outsider, club)
    world, evening = world_in(default_club), family_evening(default_club, parent, child)
    world.member, world.message = parent, evening.line
    secrets = evening.secrets | {"match": evening.table.id}
    for answer in walk(client_for(outsider), AT_THE_ROOT, world):
        assert answer.shows(secrets) == set(), answer.request


def test_a_replay_offers_its_link_only_once_that_is_no_invitation(default_club, parent, child, client_for, monkeypatch):
    monkeypatch.setattr(runtime, "_report_marked", lambda table_id: None)
    rules = Rules(nertz_size=5, max_rounds=2)
    table = table_for(default_club, parent, child, rules=rules, rounds=2, auto_start=True)

    def offers_link():
        page = client_for(parent).get(default_club.url("replay", table.id, 1)).text
        return " hidden" not in re.search(r"<button[^>]*>Copy link", page)[0]

    Sitting(table, {parent: 10, child: 1}).play(until=lambda state: state.results).archive()
    assert not offers_link()
    Sitting(table, {parent: 10, child: 1}).play().archive()
    assert offers_link()


def lists(client, club, player, table):
    """Whether the history, the player's page, that page filtered, and the CSV have the match."""
    page = club.url("player", player.pk)
    addresses = [club.url("history"), page, f"{page}?kind=unranked&club=*", club.url("player_csv", player.pk)]
    return [table.id in client.get(address).text for address in addresses]


def test_it_is_listed_to_its_players_and_to_the_members_of_any_club_but_the_default_one(
    default_club, club, owner, member, outsider, guest, enrol, client_for
):
    enrol(member, default_club, "moderator")
    for here, viewers in [(default_club, [owner, guest]), (club, [owner, guest, member])]:
        private = stored_match(here, [owner, guest], public=False).table
        public = stored_match(here, [owner, guest]).table
        for viewer in (None, outsider, member, owner, guest):
            assert lists(client_for(viewer), here, owner, private) == [viewer in viewers] * 4, (here, viewer)
        assert lists(client_for(None), here, owner, public) == [True] * 4


@pytest.mark.parametrize("audience", [Audience.LINK, Audience.CLUB])
def test_an_attempt_is_listed_to_strangers_only_if_its_challenge_was(default_club, owner, client_for, audience):
    challenge = challenge_in(default_club, owner, audience=audience)
    table = play(challenge, owner).table
    move_deadline(challenge, minutes=-1)
    results.keep_deadlines()
    assert lists(client_for(owner), default_club, owner, table)[1:] == [True] * 3
    assert lists(client_for(None), default_club, owner, table)[1:] == [audience == Audience.CLUB] * 3


@pytest.fixture
def closed_table(transactional_db, default_club, parent, child, monkeypatch):
    """Its log is still there, as for those who are looking at the final scores."""
    monkeypatch.setattr(runtime, "_report_marked", lambda table_id: None)
    table = table_for(default_club, parent, child)
    say(table, parent, CHAT)
    logs.submit(table, partial(decide.close, ending="closed"))
    archive.archive_table(table.id)
    with club_scope(default_club):
        table.refresh_from_db(fields=["status"])
    return table


@pytest.fixture
def event(closed_table, administrator):
    return event_in(closed_table.club, administrator)


@pytest.fixture
def browsers(child, guest, outsider, client_for):
    return [client_for(user) for user in (child, None, guest, outsider)]


@pytest.mark.parametrize("route", SOCKETS, ids=lambda route: route.template)
async def test_no_socket_gives_a_stranger_its_chat_or_its_rematch(route, closed_table, event, parent, browsers):
    table, at_the_table = closed_table, "table_id" in route.parameters

    def go_on():
        with club_scope(table.club):
            chat.say(table, parent, text=LATER_CHAT)
            return next_match.play_again(table, parent)

    def say_last():
        news.tell_table(table.id, "last")
        news.tell_club(table.club_id, "last")

    async with browser_sockets() as connect:
        address = route.address({"club_slug": table.club.slug, "table_id": table.id, "event_id": event.id})
        player, *strangers = peers = [await connect(browser, address) for browser in browsers]
        for peer in peers:
            peer.say(type="claim") if at_the_table else peer.say()
        await eventually(lambda: all(peer.frames for peer in peers))
        rematch = await sync_to_async(go_on)()
        room_secrets = table.room.key, table.room.code
        await eventually(lambda: not at_the_table or LATER_CHAT in str(player.frames))
        await sync_to_async(say_last)()
        await eventually(lambda: all(any(frame.get("topic") == "last" for frame in peer.frames) for peer in peers))
        for peer in strangers:
            assert [
                secret for secret in (CHAT, LATER_CHAT, rematch.id, *room_secrets) if secret in str(peer.frames)
            ] == []
