"""No club's data reaches another. Every route and socket is tried against a private club that is full of it."""

import re
from contextlib import contextmanager
from copy import deepcopy
from typing import NamedTuple

import pytest
from asgiref.sync import sync_to_async
from django.contrib.messages import get_messages
from django.core.cache import cache
from django.db import connection, transaction

from accounts.models import User
from clubs.models import Club, Role
from clubs.scope import club_scope
from games.consumers.routing import socket_patterns
from games.live.protocol import CloseCode
from games.services import news, runtime, tables
from tests.games.sockets import browser_sockets
from tests.harness.waiting import eventually
from tests.private_club import MODELS, PrivateClub, quick_daily
from tests.routes import body, routes

pytestmark = pytest.mark.slow

ROUTES = list(routes())
IN_A_CLUB = [route for route in ROUTES if "club_slug" in route.parameters]
AT_THE_ROOT = [route for route in ROUTES if route not in IN_A_CLUB]
OF_ONE_CLUB = {"table_id", "challenge_id", "case_id", "sanction_id", "message_id", "invite_id"}
NUMBERS = {"user_id", "case_id", "sanction_id", "message_id", "invite_id", "number", "seat", "level"}
DOES = {"club_member": "remove", "club_request": "accept", "mod_work": "claim"}
CSRF_TOKEN = re.compile(r"\b[A-Za-z0-9]{64}\b")
WRITE = re.compile(r'(?:INTO|UPDATE|DELETE FROM) "(\w+)"')


class Answer(NamedTuple):
    request: str
    status: int
    text: str
    shown: set[str]  # the markers in it
    changed: bool  # any of the private club's rows


@pytest.fixture
def secret(private_club, owner, member, enrol, default_club, other_club, outsider, monkeypatch, settings):
    settings.MIDDLEWARE = [name for name in settings.MIDDLEWARE if "health" not in name]  # an event loop a request
    quick_daily(default_club, outsider)
    quick_daily(other_club, outsider)
    monkeypatch.setattr(runtime, "_report_marked", lambda table_id: None)  # its thread cannot see this transaction
    return PrivateClub(private_club, owner, member, enrol)


@pytest.fixture
def rival(outsider, other_club, default_club, enrol):
    """Owns another club, and moderates the default one."""
    return enrol(outsider, default_club, Role.MODERATOR)


@pytest.fixture
def strangers(guest, rival, client_for):
    people = {"visitor": None, "outsider": User.objects.create_user("Opal"), "guest": guest, "rival": rival}
    return {name: client_for(user) for name, user in people.items()}


def values_for(route, secret):
    """The private club's own ids: a set of them for each kind of thing that the route is about."""
    values = {
        "challenge_id": secret.challenge.id,
        "case_id": secret.case.pk,
        "sanction_id": secret.sanction.pk,
        "message_id": secret.message.pk,
        "invite_id": secret.invite.pk,
        "user_id": secret.member.pk,
        "day": secret.day,
        "slug": secret.club.slug,
        "club_slug": secret.club.slug,
    }
    values |= {"number": 1, "seat": 3, "level": 1, "kind": "wins", "token": "guessed", "key": "guessed", "uidb36": 1}
    values |= {"object_id": 1, "content_type_id": 1, "app_label": "games", "url": "games/table"}  # Django's admin
    if route.name in ("match", "replay", "review"):
        table_ids = [secret.match.table_id, secret.upload.token]
    elif route.name in ("record", "challenge_deal", "practise_deal", "mod_void"):
        table_ids = [secret.match.table_id]
    else:
        table_ids = [secret.attempt.id if route.name == "ghosts" else secret.table.id]
    assert route.parameters <= {*values, "table_id"}, f"Say what the parameters of {route} stand for."
    return [values | {"table_id": table_id} for table_id in table_ids]


def fields_for(route, secret):
    """What a page might be asked for, and what a button might send."""
    ids = {"table": secret.table.id, "message": secret.message.pk, "player": secret.member.pk, "club": "kitchen"}
    form = {"do": DOES.get(route.name, "lift"), "kind": "ban", "lasts": "24", "reason": "Because", "topic": "chat"}
    return ids, ids | form | {"code": secret.table.code, "text": "Hello", "sanction": secret.sanction.pk}


@contextmanager
def undone(browser):
    """So that a request which logs out or closes a club spoils nothing for the next. Gives the tables written."""
    written, cookies = set(), deepcopy(browser.cookies)

    def note(execute, sql, *args):
        written.update(WRITE.findall(sql))
        return execute(sql, *args)

    with transaction.atomic(), connection.execute_wrapper(note):
        yield written
        transaction.set_rollback(True)
    browser.cookies = cookies
    cache.clear()


def walk(browser, some_routes, secret, ask=True, **values):
    """GETs and POSTs each, and yields the route with each answer. `ask` puts the ids in the query too."""
    rows = {model: secret.rows(model) for model in MODELS}
    for route in some_routes:
        ids, form = fields_for(route, secret)
        query = ids if ask else {}
        for address in (route.address(own | values) for own in values_for(route, secret)):
            for send, data in [(browser.get, {}), (browser.post, form)]:
                with undone(browser) as written:
                    response = send(address, data, query_params=query)
                    changed = any(secret.rows(each) != rows[each] for each in rows if each._meta.db_table in written)
                notices = map(str, get_messages(response.wsgi_request))
                text = " ".join([body(response), *response.headers.values(), *notices])
                sent = f"{address} {query} {data}"
                shown = {name for name, marker in secret.markers.items() if marker in text and marker not in sent}
                yield route, Answer(f"{send.__name__} {address}", response.status_code, body(response), shown, changed)


def plain(page, address):
    """Without what differs between any two requests."""
    return CSRF_TOKEN.sub("", page).replace(address.replace("/", "%2F"), "").replace(address, "")


def assert_nothing_gets_out(answers):
    for route, answer in answers:
        assert (answer.shown, answer.changed) == (set(), False), answer.request
        assert answer.status != 200 or not route.parameters & OF_ONE_CLUB, answer.request


@pytest.mark.parametrize("stranger", ["visitor", "outsider", "guest", "rival"])
def test_a_stranger_sees_and_changes_nothing_of_a_private_club_at_any_address(secret, strangers, stranger):
    browser, log = strangers[stranger], secret.log()
    no_club = plain(browser.get("/c/nowhere/").text, "/c/nowhere/")
    for _, answer in walk(browser, IN_A_CLUB, secret):
        assert (answer.status, answer.changed) == (404, False), answer.request
        assert plain(answer.text, answer.request.split()[1]) == no_club, answer.request
    assert_nothing_gets_out(walk(browser, AT_THE_ROOT, secret))
    assert secret.log() == log


def test_owning_a_club_gives_no_power_over_anothers_ids(secret, rival, client_for):
    log = secret.log()
    assert_nothing_gets_out(walk(client_for(rival), IN_A_CLUB, secret, club_slug="jokers"))
    assert secret.log() == log


def test_the_same_walk_by_the_owner_reaches_every_route_and_finds_every_marker(secret, owner, client_for):
    assert [model for model in MODELS if not secret.rows(model)] == [], "Give the private club one of each."
    log = secret.log()
    answers = list(walk(client_for(owner), IN_A_CLUB, secret, ask=False))
    answers += walk(client_for(owner), [route for route in ROUTES if route.name in ("report", "clubs")], secret)
    reached = {route for route, answer in answers if answer.status not in (404, 405)}
    assert set(IN_A_CLUB) - reached == set(), "Give these routes ids that lead somewhere."
    assert set().union(*(answer.shown for _, answer in answers)) == set(secret.markers)
    changing = {route.name for route, answer in answers if answer.changed}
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
    assert [answer.request for _, answer in answers if answer.status >= 500] == []


@pytest.fixture
def table(transactional_db, private_club, default_club, owner):
    with club_scope(private_club):
        return tables.open_table(private_club, owner, size=3, public=True)


@pytest.fixture
def owners_browser(owner, client_for):
    return client_for(owner)


@pytest.mark.parametrize("route", list(routes(socket_patterns)), ids=lambda route: route.template)
async def test_no_socket_tells_a_stranger_of_a_private_club(route, table, strangers, owners_browser):
    async def hears(browser, slug):
        """The topics, until one that every open socket gets; None if the socket is refused as leading nowhere."""
        peer = await connect(browser, route.address({"club_slug": slug, "table_id": table.id}))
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
            assert heard is None if "table_id" in route.parameters else "private" not in heard
        if "club_slug" in route.parameters:
            assert [await hears(browser, "kitchen") for browser in strangers.values()] == [None] * len(strangers)
            assert "private" in await hears(owners_browser, "kitchen")
