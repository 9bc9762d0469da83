"""No club's data reaches another. Every route and socket is tried against a private club that is full of it."""

import re

import pytest
from asgiref.sync import sync_to_async

from accounts.models import User
from clubs.models import Club, Role
from clubs.scope import club_scope
from games.live.protocol import CloseCode
from games.services import news
from tests.events.steps import event_in
from tests.games.sockets import browser_sockets
from tests.games.tables import table_for
from tests.harness.waiting import eventually
from tests.walker.routes import AT_THE_ROOT, IN_A_CLUB, ROUTES, SOCKETS
from tests.walker.walk import walk
from tests.walker.world import MODELS

pytestmark = pytest.mark.slow

OF_ONE_CLUB = {"table_id", "room_key", "pad_id", "challenge_id", "case_id", "sanction_id", "message_id", "invite_id"}
OF_ONE_CLUB |= {"invitation_id", "event_id"}
NUMBERS = {"user_id", "case_id", "sanction_id", "message_id", "invite_id", "number", "seat", "level"}
OF_ONE_EVENT = {"entry_id", "stage_table_id"}
NUMBERS |= OF_ONE_EVENT
CSRF_TOKEN = re.compile(r"\b[A-Za-z0-9]{64}\b")


@pytest.fixture
def secret(world_in, private_club, other_club):
    return world_in(private_club)


@pytest.fixture
def rival(outsider, other_club, default_club, enrol):
    """Owns another club, and moderates the default one."""
    return enrol(outsider, default_club, Role.MODERATOR)


@pytest.fixture
def strangers(guest, rival, client_for):
    people = {"visitor": None, "outsider": User.objects.create_user("Opal"), "guest": guest, "rival": rival}
    return {name: client_for(user) for name, user in people.items()}


def plain(page, address):
    """Without what differs between any two requests."""
    return CSRF_TOKEN.sub("", page).replace(address.replace("/", "%2F"), "").replace(address, "")


def assert_nothing_gets_out(secret, answers):
    for answer in answers:
        assert (answer.shows(secret.markers), answer.changed) == (set(), False), answer.request
        assert answer.status != 200 or not answer.route.parameters & OF_ONE_CLUB, answer.request


@pytest.mark.parametrize("stranger", ["visitor", "outsider", "guest", "rival"])
def test_a_stranger_sees_and_changes_nothing_of_a_private_club_at_any_address(secret, strangers, stranger):
    browser, log = strangers[stranger], secret.log()
    no_club = plain(browser.get("/c/nowhere/").text, "/c/nowhere/")
    for answer in walk(browser, IN_A_CLUB, secret):
        assert (answer.status, answer.changed) == (404, False), answer.request
        assert plain(answer.text, answer.address) == no_club, answer.request
    assert_nothing_gets_out(secret, walk(browser, AT_THE_ROOT, secret))
    assert secret.log() == log


def test_owning_a_club_gives_no_power_over_anothers_ids(secret, rival, other_club, client_for):
    browser, log = client_for(rival), secret.log()
    assert_nothing_gets_out(secret, walk(browser, IN_A_CLUB, secret, club_slug="jokers"))
    own_event = {"club_slug": "jokers", "event_id": event_in(other_club, rival).id}
    parts_of_an_event = [route for route in IN_A_CLUB if route.parameters & OF_ONE_EVENT]
    assert_nothing_gets_out(secret, walk(browser, parts_of_an_event, secret, **own_event))
    for reported in ({"event": secret.event.id}, {"pad": secret.pad.id}):
        assert browser.get(other_club.url("report"), reported).status_code == 404
    assert secret.log() == log


def test_the_same_walk_by_the_owner_reaches_every_route_and_finds_every_marker(secret, owner, client_for):
    assert [model for model in MODELS if not secret.rows(model)] == [], "Give the private club one of each."
    log = secret.log()
    answers = list(walk(client_for(owner), IN_A_CLUB, secret, ask=False))
    answers += walk(client_for(owner), [route for route in ROUTES if route.name in ("report", "clubs")], secret)
    reached = {answer.route for answer in answers if answer.status not in (404, 405)}
    assert set(IN_A_CLUB) - reached == set(), "Give these routes ids that lead somewhere."
    assert set().union(*(answer.shows(secret.markers) for answer in answers)) == set(secret.markers)
    changing = {answer.route.name for answer in answers if answer.changed}
    assert changing >= {"chat_say", "club_member", "club_revoke", "mod_review", "mod_void", "mod_work", "report"}
    assert secret.log() != log


def test_a_guessed_invitation_does_not_tell_that_the_club_exists(private_club, strangers):
    for browser in strangers.values():
        addresses = [f"/clubs/join/{slug}/guessed/" for slug in ("kitchen", "nowhere")]
        assert len({plain(browser.get(address).text, address) for address in addresses}) == 1


def test_a_number_too_large_for_the_database_is_no_server_error(secret, owner, client_for):
    huge = dict.fromkeys(NUMBERS, "9" * 30)
    browser = client_for(owner)
    browser.raise_request_exception = False
    answers = walk(browser, [route for route in ROUTES if route.parameters & NUMBERS], secret, **huge)
    assert [answer.request for answer in answers if answer.status >= 500] == []


@pytest.fixture
def table(transactional_db, private_club, default_club, owner):
    with club_scope(private_club):
        return table_for(private_club, owner, size=3, public=True)


@pytest.fixture
def event(table, private_club, owner):
    return event_in(private_club, owner)


@pytest.fixture
def owners_browser(owner, client_for):
    return client_for(owner)


@pytest.mark.parametrize("route", SOCKETS, ids=lambda route: route.template)
async def test_no_socket_tells_a_stranger_of_a_private_club(route, table, event, strangers, owners_browser):
    async def hears(browser, slug):
        """The topics, until one that every open socket gets; None if the socket is refused as leading nowhere."""
        peer = await connect(browser, route.address({"club_slug": slug, "table_id": table.id, "event_id": event.id}))
        if "table_id" not in route.parameters:
            peer.say()  # A table speaks first; any other page greets.
        await eventually(lambda: peer.frames or peer.closed)
        if peer.closed:
            assert (peer.closed, peer.frames) == (CloseCode.GONE, [])
            return None
        await sync_to_async(tell)()
        await eventually(lambda: any(frame.get("topic") == "last" for frame in peer.frames))
        return {frame.get("topic") for frame in peer.frames}

    def tell():
        for club_id, topic in [(table.club_id, "private"), *((pk, "last") for pk in every_club)]:
            news.tell_club(club_id, topic)
        for topic in ("private", "last"):
            news.tell_table(table.id, topic)

    every_club = [pk async for pk in Club.objects.values_list("pk", flat=True)]
    async with browser_sockets() as connect:
        for browser in strangers.values():
            heard = await hears(browser, "jokers")
            assert heard is None if route.parameters & OF_ONE_CLUB else "private" not in heard
        if "club_slug" in route.parameters:
            assert [await hears(browser, "kitchen") for browser in strangers.values()] == [None] * len(strangers)
            assert "private" in await hears(owners_browser, "kitchen")
