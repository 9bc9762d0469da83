import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from accounts.models import User
from clubs import joining, members
from clubs.models import AuditEntry, Club, Invite, JoinRequest, Role
from clubs.permissions import role_of
from clubs.scope import club_scope
from clubs.urls import club_patterns

FORM = {"name": "Night Owls", "access": "private", "accent": "plum", "time_zone": "Europe/Oslo"}


def on_request(club):
    club.joining = "request"
    club.save()


def every_address(club, number):
    return [club.url(route.name, *[number] * len(route.pattern.converters)) for route in club_patterns]


def test_a_registered_player_founds_a_club_in_its_own_colour(client_for, outsider):
    response = client_for(outsider).post("/clubs/new/", FORM | {"name": "  Night   Owls "}, follow=True)
    club = Club.objects.get(name="Night Owls")
    assert (club.listed, club.joining, club.zone.key) == (False, "invite", "Europe/Oslo")
    assert role_of(outsider, club) == Role.OWNER
    assertContains(response, 'data-accent="plum"')


def test_visitors_and_guests_are_asked_to_sign_up_before_founding(client_for, guest):
    for user in (None, guest):
        assertContains(client_for(user).post("/clubs/new/", FORM), "this takes an account")
    assert not Club.objects.filter(name=FORM["name"]).exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"name": "x" * 61}, "at most 60"),
        ({"name": "ﷺ" * 10}, "at most 60"),
        ({"name": "Owls\u202e"}, "control characters"),
        ({"name": "!!!"}, "at least one letter"),
        ({"name": "NERTZ"}, "own name"),
        ({"name": "Sh1t club"}, "isn’t allowed"),
        ({"time_zone": "../etc"}, "valid choice"),
        ({"accent": "red; x"}, "valid choice"),
    ],
)
def test_a_refused_form_says_why_and_keeps_what_was_typed(client_for, outsider, change, message):
    response = client_for(outsider).post("/clubs/new/", FORM | {"description": "We play <late>"} | change)
    assertContains(response, message)
    assertContains(response, "We play &lt;late&gt;")


def test_founding_and_joining_are_rate_limited(client_for, club, outsider, monkeypatch):
    monkeypatch.setattr(members, "FOUNDINGS_A_DAY", 0)
    monkeypatch.setattr(joining, "JOINS_AN_HOUR", 0)
    assertContains(client_for(outsider).post("/clubs/new/", FORM), "clubs per day")
    assertContains(client_for(outsider).post(club.url("club_join"), follow=True), "clubs per hour")


def test_the_directory_shows_a_private_club_only_to_its_members(client_for, club, private_club, member, outsider):
    for user in (None, outsider):
        page = client_for(user).get("/clubs/")
        assertContains(page, "3 members")
        assertNotContains(page, private_club.slug)
    assertContains(client_for(member).get("/clubs/"), private_club.name)


def test_searching_forgives_case_and_odd_input(client, club, other_club, member):
    assert list(client.get("/clubs/", {"q": " HARBOUR "}).context["page"]) == [club]
    assert len(client.get("/clubs/", {"q": "\0", "page": "x"}).context["page"]) == 2
    assert [row.user for row in client.get(club.url("club_members"), {"q": "MAB"}).context["page"]] == [member]


def test_a_private_club_answers_outsiders_exactly_as_a_missing_one(client_for, private_club, member, outsider):
    def answers(client, club):
        addresses = [club.url("home"), club.url("rules"), *every_address(club, member.pk)]
        for response in (send(url) for url in addresses for send in (client.get, client.post)):
            assert response.status_code == 404
            yield re.sub(r"\w{64}", "token", response.text).replace(club.slug, "slug")

    for client in (client_for(None), client_for(outsider)):
        assert list(answers(client, private_club)) == list(answers(client, Club(slug="missing")))


def test_members_and_other_clubs_staff_cannot_run_a_club(client_for, club, other_club, moderator, member, outsider):
    open_to_all = {club.url(route) for route in ("club_members", "club_join", "club_leave")}
    for user in (member, outsider):
        client = client_for(user)
        for url in set(every_address(club, moderator.pk)) - open_to_all:
            assert client.post(url, {"do": "remove"}).status_code == 403, url


def test_a_moderator_removes_members_and_does_nothing_that_is_the_owners(client_for, club, owner, moderator, member):
    client = client_for(moderator)
    for user, step in [(owner, "remove"), (owner, "demote"), (member, "promote"), (member, "hand_over")]:
        assert client.post(club.url("club_member", user.pk), {"do": step}).status_code == 403
    assert client.get(club.url("club_settings")).status_code == client.post(club.url("club_close")).status_code == 403
    for message in ("Mabel is no longer a member", "not a member anymore"):
        assertContains(client.post(club.url("club_member", member.pk), {"do": "remove"}, follow=True), message)


def test_the_owner_promotes_demotes_and_hands_over(client_for, club, owner, member):
    for step, role in [("promote", Role.MODERATOR), ("demote", Role.MEMBER), ("hand_over", Role.OWNER)]:
        client_for(owner).post(club.url("club_member", member.pk), {"do": step})
        assert role_of(member, club) == role
    with club_scope(club):
        assert AuditEntry.objects.filter(actor=owner, target=member).count() == 3


def test_an_administrator_appoints_the_default_clubs_moderators(client_for, default_club, administrator, outsider):
    client = client_for(administrator)
    assertContains(client.post("/members/appoint/", {"name": "Nemo"}), "Nobody is named Nemo.")
    client.post("/members/appoint/", {"name": " otto "})
    assert role_of(outsider, default_club) == Role.MODERATOR
    client.post(f"/members/{outsider.pk}/", {"do": "demote"})
    assert role_of(outsider, default_club) == Role.MEMBER


def test_an_open_club_is_joined_and_left_in_a_click_but_not_by_a_guest(client_for, club, outsider, guest):
    client = client_for(outsider)
    assertNotContains(client.get(club.url("home")), "Play now")
    assertContains(client.post(club.url("club_join"), follow=True), "Play now")
    client.post(club.url("club_leave"))
    assertContains(client_for(guest).post(club.url("club_join"), follow=True), "needs an invitation link")
    assert role_of(outsider, club) is role_of(guest, club) is None


@pytest.mark.parametrize(("answer", "role"), [("accept", Role.MEMBER), ("decline", None)])
def test_a_request_waits_for_a_moderator_and_is_answered_once(client_for, club, moderator, outsider, answer, role):
    on_request(club)
    assertContains(client_for(outsider).post(club.url("club_join"), follow=True), "You have asked to join")
    assert role_of(outsider, club) is None
    staff, url = client_for(moderator), club.url("club_request", outsider.pk)
    assertContains(staff.get(club.url("home")), "1 player is asking to join")
    staff.post(url, {"do": answer})
    assertContains(staff.post(url, {"do": "accept"}, follow=True), "already answered")
    assert role_of(outsider, club) == role


def test_a_visitor_joins_a_private_club_by_link_as_a_guest(client, client_for, private_club, moderator):
    page = client_for(moderator).post(private_club.url("club_invites"), {"lasts": "7"}, follow=True)
    [(invite, link)] = page.context["links"]
    assert timedelta(days=6) < invite.expires - timezone.now() <= timedelta(days=7)
    assertContains(client.get(link), "Kitchen Table")
    assert not User.objects.filter(is_guest=True).exists()
    assertContains(client.post(link, {"name": "admin"}), "That name is reserved")
    assertContains(client.post(link, {"name": "Nana"}, follow=True), "Play now")
    assert role_of(User.objects.get(username="Nana", is_guest=True), private_club) == Role.MEMBER
    assert client.post(link).url == private_club.url("home")
    invite.refresh_from_db(from_queryset=Invite._base_manager.all())
    assert invite.uses == 1


@pytest.mark.parametrize("end", ["expired", "revoked", "closed", "other club's"])
def test_a_dead_link_admits_nobody_and_names_no_club(client, client_for, private_club, club, owner, end):
    invite = joining.create_invite(club if end == "other club's" else private_club, owner, None)
    if end == "expired":
        with club_scope(private_club):
            Invite.objects.update(expires=timezone.now())
    elif end == "revoked":
        client_for(owner).post(private_club.url("club_revoke", invite.pk))
    elif end == "closed":
        client_for(owner).post(private_club.url("club_close"))
    response = client.post(f"/clubs/join/{private_club.slug}/{invite.token}/")
    assertContains(response, "no longer works", status_code=404)
    assert private_club.name not in response.text
    assert not User.objects.filter(is_guest=True).exists()


def test_one_clubs_staff_cannot_revoke_anothers_link(client_for, club, other_club, owner, outsider):
    invite = joining.create_invite(club, owner, None)
    client_for(outsider).post(other_club.url("club_revoke", invite.pk))
    assert joining.find_invite(club, invite.token) == invite


def test_expired_links_do_not_count_towards_the_limit(client_for, club, owner, monkeypatch):
    monkeypatch.setattr(joining, "LINKS_A_CLUB", 1)
    joining.create_invite(club, owner, timedelta(seconds=-1))
    for message in ("no end date", "Revoke one first"):
        assertContains(client_for(owner).post(club.url("club_invites"), {"lasts": "0"}, follow=True), message)


def test_settings_change_at_the_same_address_and_are_logged(client_for, club, owner):
    client_for(owner).post(club.url("club_settings"), FORM | {"description": "a\r\n" * 250})
    club.refresh_from_db()
    assert (club.slug, club.name, club.listed, len(club.description)) == ("aces", "Night Owls", False, 499)
    with club_scope(club):
        assert "Who can join" in AuditEntry.objects.get().detail


def test_the_default_club_stays_public_and_open(client_for, default_club, administrator):
    client = client_for(administrator)
    client.post("/club-settings/", FORM)
    client.post("/club-settings/close/")
    default_club.refresh_from_db()
    assert (default_club.listed, default_club.closed, default_club.time_zone) == (True, False, "Europe/Oslo")


@pytest.mark.parametrize("path", ["/clubs/", "members/", "members/requests/", "members/invitations/"])
def test_a_list_makes_as_many_queries_for_one_row_as_for_many(client_for, club, owner, enrol, path):
    def queries_after_adding(numbers):
        for number in numbers:
            user = enrol(User.objects.create_user(f"Player {number}"), club)
            enrol(owner, Club.objects.create(slug=f"club-{number}", name=f"Club {number}"))
            with club_scope(club):
                JoinRequest.objects.create(club=club, user=user)
                Invite.objects.create(club=club, created_by=user)
        with CaptureQueriesContext(connection) as queries:
            assert client.get(path if path[0] == "/" else club.url("home") + path).status_code == 200
        return len(queries)

    client = client_for(owner)
    assert queries_after_adding([2]) == queries_after_adding(range(20, 55))
