"""Family mode keeps its word: on every page, fragment, socket and mail, a child gets no typed text and sends none."""

import re
from collections import defaultdict

import pytest
from allauth.account.models import EmailAddress
from asgiref.sync import sync_to_async
from django.db import connection
from django.db.models.signals import post_save

from accounts import family
from accounts.models import QueuedMail, SiteSettings
from clubs import members
from clubs.models import Club, JoinRequest, Membership
from clubs.scope import club_scope
from games.models.inbox import Subscription
from games.services import chat, news
from moderation.models import Report
from moderation.services import sanctions
from tests.games.sockets import browser_sockets
from tests.harness.waiting import eventually
from tests.moderation.steps import rows
from tests.walker.examples import visits
from tests.walker.routes import AT_THE_ROOT, IN_A_CLUB, SOCKETS
from tests.walker.typed_text import CLUB_TEXT, SITE_NOTICE, mark
from tests.walker.walk import WRITE, undone, walk

pytestmark = pytest.mark.slow

CLUB_PAGES = {route.name for route in IN_A_CLUB}
# The default club's pages are any club's, and Django's admin is only for administrators.
SITE_PAGES = [route for route in AT_THE_ROOT if route.name not in CLUB_PAGES and not route.template.startswith("admin")]
PAGES = [*IN_A_CLUB, *SITE_PAGES]
ABOUT_THE_VIEWER = {"account_data", "appeal", "club_invitation", "inbox", "notices", "report_sanction", "standing"}
# Fields that only Django's admin shows, and one whose text is copied from other fields.
NEVER_SHOWN = {
    *(f"accounts.User.{name}" for name in ("email", "first_name", "last_name")),
    "moderation.Report.evidence",
}
FOR_ADMINISTRATORS = {"moderation_report"}  # the one table that a child's text gets into
WRITE_CLUB_TEXT = {"club_notice", "event_edit", "new_event"}
# A player's own address and appeal, on the pages that are about them alone.
OWN = {"accounts.User.email", "moderation.Appeal.text"}
OWN_PAGES = {"account_data", "account_email", "account_settings"}
TEXT_BOX = re.compile(r'<(?:textarea|input(?![^>]*type="(?!text|search)))[^>]*\bname="([\w-]+)"')
NAME_BOXES = {"name", "username"}  # filtered names
TYPED = "Zqtypedmarker"


@pytest.fixture
def world(world_in, club):
    world = world_in(club)
    SiteSettings().save()
    answered = sanctions.impose(club, world.owner, world.member, "warning", "Rude")
    sanctions.appeal(answered, world.member, "Sorry")
    sanctions.uphold(answered, world.owner, "No")
    world.sanction = sanctions.impose(club, world.owner, world.member, "bar", "Not appealed yet")
    world.typed = mark(world)
    return world


def in_family_mode(user):
    user.refresh_from_db()
    family.set_family_mode(user, True)
    return user


def shown_in(answers, world):
    """For each marked field, the routes whose answers held it."""
    found = defaultdict(set)
    for answer in answers:
        for label in answer.shows(world.typed) - (OWN if answer.route.name in OWN_PAGES else set()):
            found[label].add(answer.route)
    return found


def stored_from(browser, routes, world, boxes):
    """Sends each route's form with a marker in every text box. For each table that it got into, the routes."""
    stored = defaultdict(set)
    for route in routes:

        def note(execute, sql, params, *args, route=route):
            if TYPED in str(params) and (write := WRITE.search(sql)):
                stored[write[1]].add(route)
            return execute(sql, params, *args)

        for address, form in visits(route, world):
            with undone(browser), connection.execute_wrapper(note):
                browser.post(address, form | dict.fromkeys(boxes, TYPED), query_params={"player": world.player.pk})
                if rows(Report, note=TYPED, case__escalated=False):
                    stored["a report that the club's staff read"].add(route)
    return stored


@pytest.fixture
def mails(world, settings):
    """What is mailed to the member. It is noted as it is queued, since each request is undone."""
    settings.MAIL_ENABLED, mails = True, []
    EmailAddress.objects.create(user=world.member, email="child@example.org", verified=True)
    Subscription.objects.create(user=world.member, time_zone="UTC", origin="http://testserver")

    def collect(instance, **kwargs):
        if instance.user == world.member:
            mails.append(f"{instance.subject} {instance.body} {instance.headers}")

    post_save.connect(collect, QueuedMail)
    yield mails
    post_save.disconnect(collect, QueuedMail)


def test_a_child_is_given_no_typed_text_but_what_is_allowed_and_sends_none(world, mails, moderator, client_for):
    def shown_to(user, routes, **parameters):
        return shown_in(walk(client_for(user), routes, world, **parameters), world)

    def sent_by(user, routes):
        return stored_from(client_for(user), routes, world, boxes)

    # The owner, who is not in family mode, finds every marker and every text box, and writes into them all.
    child, for_members = in_family_mode(world.member), SITE_NOTICE | CLUB_TEXT
    answers = list(walk(client_for(world.owner), PAGES, world))
    found = shown_in(answers, world)
    assert set(world.typed) - set(found) == NEVER_SHOWN
    boxes = {name for answer in answers for name in TEXT_BOX.findall(answer.text)} - NAME_BOXES
    assert boxes >= {"description", "note", "reason", "text", "words"}
    written = sent_by(world.owner, PAGES)
    assert {"clubs_club", "clubs_sanction", "games_message"} <= set(written)

    # A child tries every route.
    assert set(shown := shown_to(child, PAGES)) == for_members, shown
    assert set(sent := sent_by(child, PAGES)) == FOR_ADMINISTRATORS, sent
    forbidden = [marker for label, marker in world.typed.items() if label not in for_members]
    assert mails and not any(marker in mail for marker in forbidden for mail in mails)
    assert all("/events/" in mail for mail in mails if TYPED in mail)  # the title of one in their club

    # Those in other places try the routes that showed or stored typed text for the owner, and their own pages.
    showing = set().union(*(routes for label, routes in found.items() if label not in SITE_NOTICE))
    showing |= {route for route in PAGES if route.name in ABOUT_THE_VIEWER}
    storing = set().union(*written.values())
    with undone(client_for(None)):
        owner = in_family_mode(world.owner)
        assert set(shown := shown_to(owner, showing)) == for_members, shown
        assert set(sent := sent_by(owner, storing)) == FOR_ADMINISTRATORS, sent
    with undone(client_for(None)):
        members.leave(world.club, child)
        assert set(shown := shown_to(child, showing, token=world.invite.token)) == SITE_NOTICE, shown

    # A club in family mode does the same, for a member and a moderator who are not in it themselves. Its staff still
    # write the club's own text.
    family.set_family_mode(child, False)
    Club.objects.filter(pk=world.club.pk).update(family_mode=True)
    in_the_club = storing & set(IN_A_CLUB)
    not_club_text = {route for route in in_the_club if route.name not in WRITE_CLUB_TEXT}
    for user, routes in [(world.member, in_the_club), (moderator, not_club_text)]:
        assert set(shown := shown_to(user, showing)) == for_members, shown
        assert set(sent := sent_by(user, routes)) == FOR_ADMINISTRATORS, sent


@pytest.fixture
def childs_browser(transactional_db, world, client_for):
    return client_for(in_family_mode(world.member))


async def test_no_socket_gives_a_child_typed_text(childs_browser, world):
    def write_to_the_child():
        with club_scope(world.club):
            chat.say(world.table, world.owner, text=TYPED)
            chat.say(world.table, world.owner, phrase="luck")
        sanctions.impose(world.club, world.owner, world.member, "warning", TYPED)
        news.tell_club(world.club.pk, "lobby")
        news.tell_user(world.member.pk, "last")

    def has_heard(topic):
        return lambda: all(any(frame.get("topic") == topic for frame in peer.frames) for peer in peers)

    ids = {"club_slug": world.club.slug, "table_id": world.table.id, "event_id": world.event.id}
    async with browser_sockets() as connect:
        peers = []
        for route in (route for route in SOCKETS if "club_slug" in route.parameters):
            peers.append(peer := await connect(childs_browser, route.address(ids)))
            if "table_id" not in route.parameters:
                peer.say()  # A table speaks first; any other page greets.
        await eventually(lambda: all(peer.frames for peer in peers))
        await eventually(lambda: any(frame.get("topic") == "board" for peer in peers for frame in peer.frames))
        await sync_to_async(write_to_the_child)()
        await eventually(has_heard("last"))
        await eventually(lambda: any(frame.get("topic") == "chat" for peer in peers for frame in peer.frames))
    heard = str([peer.frames for peer in peers])
    assert [marker for marker in (TYPED, *world.typed.values()) if marker in heard] == []


def test_with_a_pin_no_form_lets_a_child_into_a_club(world, outsider, client_for):
    family.lock(outsider, "2468")
    browser, before = client_for(outsider), rows(Membership) + rows(JoinRequest)
    ways_in = {
        world.club.url("club_join"): {},
        world.invite.get_absolute_url(): {},
        "/clubs/new/": {"name": "My Club", "access": "open", "accent": "green", "time_zone": "UTC"},
    }
    for address, form in ways_in.items():
        page = world.club.url("home") if "members" in address else address
        assert 'name="pin"' in browser.get(page).text
        for pin, lets_in in [("", False), ("1111", False), ("2468", True)]:
            with undone(browser):
                browser.post(address, form | {"pin": pin})
                assert (rows(Membership) + rows(JoinRequest) != before) == lets_in, (address, pin)
