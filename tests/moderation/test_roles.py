"""Every page and action against every role, in the same club and from another."""

from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import connection, transaction
from django.template import engines
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from accounts.blocks import block
from accounts.models import SiteSettings, User
from clubs import members
from clubs.models import AuditEntry, Club, Role, Sanction
from clubs.scope import all_clubs
from games.models.chat import Message
from games.models.ranked import RankedMatch
from games.services import logs
from moderation import urls
from moderation.models import Appeal, Case
from moderation.services import sanctions
from tests.events.steps import event_in
from tests.games.matches import stored_match
from tests.moderation.steps import case_about, running_table, say

pytestmark = pytest.mark.slow

ADMINISTRATOR = {"administrator"}
OWNER = ADMINISTRATOR | {"owner"}  # whom the troll has blocked
STAFF = OWNER | {"moderator", "playing moderator"}
NOBODY = set()
AT_A_TABLE = ("mod_remove_player", "mod_close_table")
WHY = {"reason": "Because"}
HARMLESS = ("SELECT", "SAVEPOINT", "RELEASE", "ROLLBACK")


@pytest.fixture(autouse=True)
def blank_error_pages(monkeypatch):
    """Hundreds of requests are refused here, and only their status is read."""
    blank = engines["django"].from_string("")
    monkeypatch.setattr("django.views.defaults.loader", SimpleNamespace(get_template=lambda name: blank))


def verdict(kind, **more):
    return {"kind": kind, "lasts": "24", **WHY, **more}


def actions(w):
    """What is tried: its route and arguments, the form (None for a page), and who may."""
    troll, live, case = w.troll.pk, w.live.id, w.case.pk
    return {
        "see the queue": ("mod", [], None, STAFF),
        "see a case": ("mod_case", [case], None, STAFF),
        "see a case about staff": ("mod_case", [w.staff_case.pk], None, ADMINISTRATOR),
        "see a case about the club": ("mod_case", [w.club_case.pk], None, ADMINISTRATOR),
        "see the players": ("mod_players", [], None, STAFF),
        "see a player": ("mod_player", [troll], None, STAFF),
        "see the tables": ("mod_tables", [], None, STAFF),
        "see a table": ("mod_table", [live], None, STAFF),
        "see the audit log": ("mod_log", [], None, STAFF),
        "see the dashboard": ("mod_site", [], None, ADMINISTRATOR),
        "see the site's log": ("mod_site_log", [], None, ADMINISTRATOR),
        "see Django's admin": ("admin:accounts_user_changelist", [], None, ADMINISTRATOR),
        "claim": ("mod_work", [case], {"do": "claim"}, STAFF),
        "take over": ("mod_work", [case], {"do": "take_over"}, STAFF),
        "let go": ("mod_work", [case], {"do": "release"}, STAFF),
        "dismiss": ("mod_work", [case], {"do": "dismissed"}, STAFF),
        "dismiss a case about staff": ("mod_work", [w.staff_case.pk], {"do": "dismissed"}, ADMINISTRATOR),
        "ban from a case": ("mod_case", [case], verdict("ban", close="on"), STAFF),
        "warn": ("mod_player", [troll], verdict("warning"), STAFF),
        "mute": ("mod_player", [troll], verdict("mute"), STAFF),
        "bar": ("mod_player", [troll], verdict("bar"), STAFF),
        "ban": ("mod_player", [troll], verdict("ban"), STAFF),
        "refuse a name": ("mod_player", [troll], verdict("refusal"), STAFF),
        "reset a name": ("mod_player", [troll], verdict("rename"), ADMINISTRATOR),
        "warn a former member": ("mod_player", [w.former.pk], verdict("warning"), ADMINISTRATOR),
        "mute a former member": ("mod_player", [w.former.pk], verdict("mute"), ADMINISTRATOR),
        "ban a former member": ("mod_player", [w.former.pk], verdict("ban"), STAFF),
        "ban a moderator": ("mod_player", [w.colleague.pk], verdict("ban"), OWNER),
        "ban the owner": ("mod_player", [w.owner.pk], verdict("ban"), ADMINISTRATOR),
        "ban an administrator": ("mod_player", [w.administrator.pk], verdict("ban"), NOBODY),
        "warn a stranger": ("mod_player", [w.stranger.pk], verdict("warning"), ADMINISTRATOR),
        "ban from the site": ("mod_player", [troll], verdict("ban", site_wide="on"), ADMINISTRATOR),
        "lift": ("mod_review", [w.mute.pk], {"do": "lift", **WHY}, STAFF),
        "refuse an appeal": ("mod_review", [w.mute.pk], {"do": "uphold", **WHY}, STAFF),
        "refuse a moderator's appeal": ("mod_review", [w.fall.pk], {"do": "uphold", **WHY}, ADMINISTRATOR),
        "grant a moderator's appeal": ("mod_review", [w.fall.pk], {"do": "lift", **WHY}, ADMINISTRATOR),
        "lift an administrator's": ("mod_review", [w.from_above.pk], {"do": "lift", **WHY}, ADMINISTRATOR),
        "lift a site-wide one": ("mod_site_review", [w.site_wide.pk], {"do": "lift", **WHY}, ADMINISTRATOR),
        "lift a site-wide one in a club": ("mod_review", [w.site_wide.pk], {"do": "lift", **WHY}, NOBODY),
        "remove a message": ("mod_remove_message", [w.message.pk], WHY, STAFF),
        "remove the owner's message": ("mod_remove_message", [w.owners_message.pk], WHY, ADMINISTRATOR),
        "remove an event's text": ("mod_erase_event_text", [w.event.pk], WHY, STAFF),
        "remove a player": ("mod_remove_player", [live, troll], WHY, STAFF),
        "remove the owner": ("mod_remove_player", [w.owners_table.id, w.owner.pk], WHY, ADMINISTRATOR),
        "close a table": ("mod_close_table", [live], WHY, STAFF),
        "close the owner's table": ("mod_close_table", [w.owners_table.id], WHY, OWNER),
        "void a match": ("mod_void", [w.match.table_id], WHY, STAFF),
        "void a moderator's match": ("mod_void", [w.staff_match.table_id], WHY, OWNER),
        "close a moderator's table": ("mod_close_table", [w.moderators_table.id], WHY, OWNER),
        "remove a moderator's opponent": ("mod_remove_player", [w.moderators_table.id, troll], WHY, STAFF),
        "change the words": ("mod_words", [], {"words": "turnip"}, STAFF),
        "close the club": ("mod_close_club", [], WHY, ADMINISTRATOR),
        "close registration": ("mod_site", [], {"notice": ""}, ADMINISTRATOR),
    }


@pytest.fixture
def world(club, other_club, default_club, owner, moderator, member, troll, outsider, guest, administrator, enrol):
    def person(name, club=None, role=Role.MODERATOR):
        user = User.objects.create_user(name)
        return enrol(user, club, role) if club else user

    w = SimpleNamespace(club=club, other_club=other_club, owner=owner, troll=troll, administrator=administrator)
    w.member, w.colleague, w.stranger = member, person("Colleague", club), person("Stranger")
    w.former = person("Gone", club, Role.MEMBER)
    w.roles = {
        "visitor": None,
        "guest": guest,
        "member": member,
        "moderator": moderator,
        "banned moderator": person("Fallen", club),
        "playing moderator": person("Pat", club),
        "former member": w.former,
        "owner": owner,
        "another club's moderator": enrol(person("Neighbour", other_club), club),
        "another club's owner": outsider,
        "the default club's moderator": person("Main", default_club),
        "administrator": administrator,
    }
    w.fall = sanctions.impose(club, owner, w.roles["banned moderator"], "ban", "Abuse of power")
    sanctions.appeal(w.fall, w.fall.user, "It was the owner")
    sanctions.impose(club, owner, w.former, "warning", "Rude")
    members.leave(club, w.former)
    block(troll, owner)
    deal_tables(w)
    w.message, w.owners_message = say(w.live, troll, "Rude"), say(w.live, owner, "Calm down")
    w.case, w.staff_case, w.club_case = (case_about(subject, club, member) for subject in (troll, w.colleague, None))
    w.mute = sanctions.impose(club, w.colleague, troll, "mute", "Rude", timedelta(days=1))
    sanctions.appeal(w.mute, troll, "Sorry")
    w.from_above, w.site_wide = (sanctions.impose(where, administrator, troll, "bar", "Odd") for where in (club, None))
    w.match, w.staff_match = (stored_match(club, [troll, user], "ranked") for user in (member, moderator))
    w.event = event_in(club, w.colleague)
    return w


def deal_tables(w):
    w.live, w.owners_table = running_table(w.club, w.troll, w.member), running_table(w.club, w.owner, w.member)
    w.moderators_table = running_table(w.club, w.troll, w.roles["playing moderator"], kind="ranked")


def everything(w, route):
    with all_clubs():
        models = [AuditEntry, Sanction, Appeal, Case, Club, Message, RankedMatch, SiteSettings]
        stored = [list(model.objects.order_by("pk").values_list()) for model in models]
    stored.append(list(User.objects.order_by("pk").values_list("username")))
    if route in AT_A_TABLE:
        views = [logs.look(table) for table in (w.live, w.owners_table, w.moderators_table)]
        stored.append([(view.phase == "finished", [seat.left for seat in view.seats]) for view in views])
    return stored


def succeeding(w, clients, club, name):
    """The roles for whom the page opens or the action changes anything, in which case it must be in the audit log."""
    route, _, form, _ = actions(w)[name]

    def address():
        arguments, site_wide = actions(w)[name][1], route.startswith(("mod_site", "admin:"))
        return reverse(route, args=arguments) if site_wide else club.url(route, *arguments)

    if form is None:
        return {role for role, client in clients.items() if client.get(address()).status_code == 200}
    if route in AT_A_TABLE:  # A ranked table that nobody plays at soon closes itself.
        deal_tables(w)
    roles, before = set(), everything(w, route)
    for role, client in clients.items():
        with transaction.atomic():
            with CaptureQueriesContext(connection) as queries:
                status = client.post(address(), form).status_code
            only_read = route not in AT_A_TABLE and all(query["sql"].startswith(HARMLESS) for query in queries)
            after = before if only_read else everything(w, route)
            transaction.set_rollback(True)
        if after == before:
            assert status in (403, 404) or role == "visitor", (name, role)
            continue
        assert len(after[0]) > len(before[0]), (name, role, [new for new in after if new not in before])
        roles.add(role)
        if route in AT_A_TABLE:  # its log is not rolled back
            deal_tables(w)
    return roles


def test_every_action_is_open_to_exactly_the_roles_that_should_have_it(world, client_for):
    clients = {role: client_for(user) for role, user in world.roles.items()}
    expected = {name: allowed for name, (*_, allowed) in actions(world).items()}
    found = {name: succeeding(world, clients, world.club, name) for name in expected}
    assert found == expected


def test_in_a_closed_club_the_staff_can_read_what_they_could_and_change_nothing(world, client_for):
    Club.objects.filter(pk=world.club.pk).update(closed=True)
    clients = {role: client_for(world.roles[role]) for role in ("owner", "moderator")}
    expected = {name: set() if form else may & set(clients) for name, (*_, form, may) in actions(world).items()}
    assert {name: succeeding(world, clients, world.club, name) for name in expected} == expected


def test_another_clubs_staff_reach_nothing_through_their_own_clubs_addresses(world, client_for):
    naming_a_row = [name for name, (_, arguments, *_) in actions(world).items() if arguments]
    clients = {"its owner": client_for(world.roles["another club's owner"])}
    assert [name for name in naming_a_row if succeeding(world, clients, world.other_club, name)] == []


def test_the_table_above_leaves_no_moderators_route_out(world):
    routes = {url.name for url in urls.urlpatterns + urls.club_patterns if url.name.startswith("mod")}
    assert routes <= {route for route, *_ in actions(world).values()}
