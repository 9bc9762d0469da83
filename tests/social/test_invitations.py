"""One press invites, and Join leads to a seat."""

from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db.models import F

from accounts import blocks, family, merging
from accounts.services import delete_account, personal_data
from clubs import members
from clubs.models import Membership, Sanction
from clubs.scope import all_clubs, club_scope
from games.models import Table
from games.models.challenges import Challenge
from games.services import logs, seats
from games.services.rooms import door, managing
from moderation.services import sanctions
from social.models import Invitation
from social.services import friendships, invitations, inviting, people
from tests.games.challenges.attempts import notices
from tests.games.matches import stored_match
from tests.games.tables import table_for
from tests.social.steps import befriend, invite


@pytest.fixture(autouse=True)
def ann_and_ben_are_friends(ann, ben):
    befriend(ann, ben)


def seated(table):
    return [seat.name for seat in logs.look(table).seats]


def refusal_of(club, sender, receiver, table=None):
    with pytest.raises(ValidationError) as refusal:
        invite(club, sender, receiver, table)
    return refusal.value.code


def test_one_press_opens_a_private_table_and_join_takes_a_seat_there(ann, ben, default_club, client_for):
    first, second = (client_for(ann).post(f"/invite/{ben.pk}/table/") for _ in range(2))
    with club_scope(default_club):
        table, invitation = Table.objects.get(), Invitation.objects.get()
    assert first.url == second.url == table.url and not table.public
    assert notices(ben) == ["Ann invited you to play"]

    browser = client_for(ben)
    page = browser.get("/rules/").text
    assert "<b>Ann</b> invited you to play" in page and table.id not in page
    assert browser.get("/inbox/bell/")["HX-Trigger"] == "nertz:invitations"
    assert browser.post(f"{invitation.url}join/").url == table.url
    assert seated(table) == ["Ann", "Ben"] and "invited you" not in browser.get("/rules/").text


def test_it_leads_to_the_room_that_one_is_in_even_if_that_is_for_members_only(ann, ben, default_club):
    table = table_for(default_club, ann, size=4)
    with club_scope(default_club):
        managing.replace_link(table, ann)
        invited_to, invitation = invite(default_club, ann, ben)
        assert invited_to == table and not door.is_let_in(table.room, ben)
        invitations.join(invitation, ben)
    assert seated(table) == ["Ann", "Ben"]


def test_at_a_full_table_join_gets_a_place_in_line(ann, ben, cat, default_club):
    table, invitation = invite(default_club, ann, ben, table_for(default_club, ann, cat))
    with club_scope(default_club):
        invitations.join(invitation, ben)
        assert table.room.members.get(user=ben).in_line_since


def test_nobody_else_can_see_or_use_an_invitation(ann, ben, cat, default_club, client_for):
    table, invitation = invite(default_club, ann, ben)
    browser = client_for(cat)
    assert browser.get(invitation.url).status_code == 404
    assert {browser.post(invitation.url + do).status_code for do in ("join/", "decline/")} == {404}
    befriend(cat, ben)
    assert refusal_of(default_club, cat, ben, table) == "not_seated"


@pytest.mark.parametrize("why", ["old", "sender left", "link replaced", "declined"])
def test_an_invitation_that_is_over_says_so_and_admits_nobody(ann, ben, cat, default_club, client_for, why):
    table, invitation = invite(default_club, ann, ben, table_for(default_club, ann, cat, size=4))
    with club_scope(default_club):
        match why:
            case "old":
                Invitation.objects.update(sent_at=invitation.sent_at - invitations.LASTS)
            case "sender left":
                seats.leave(table, ann)
            case "link replaced":
                managing.replace_link(table, ann)
            case "declined":
                invitations.decline(invitation, ben)
    browser = client_for(ben)
    assert invitations.shown_to(ben) == []
    heading = "Invitation declined" if why == "declined" else "This invitation has expired"
    assert heading in browser.get(invitation.url).text
    assert "That invitation has expired." in browser.post(f"{invitation.url}join/", follow=True).text
    with club_scope(default_club):
        assert "Ben" not in seated(table) and not door.is_let_in(table.room, ben)


def test_no_thanks_is_told_once_and_buys_some_peace(ann, ben, default_club, client_for):
    table, invitation = invite(default_club, ann, ben)
    for _ in range(2):
        client_for(ben).post(f"{invitation.url}decline/")
    assert notices(ann) == ["Ben can’t play right now"]
    assert refusal_of(default_club, ann, ben) == "just_declined"
    with club_scope(default_club):
        assert [(one.user, one.has_declined) for one in people.suggested_for(table, ann)] == [(ben, True)]
        Invitation.objects.update(answered_at=F("answered_at") - inviting.REST_AFTER_A_NO)
    assert invite(default_club, ann, ben)[1] != invitation


def test_friends_opponents_and_fellow_members_can_be_invited_and_strangers_cannot(
    ann, ben, guest, member, owner, club, default_club
):
    assert refusal_of(default_club, ann, guest) == "not_invitable"
    stored_match(default_club, [ann, guest])
    assert invite(default_club, ann, guest)[1] and invite(default_club, guest, ann)[1]
    assert invite(club, owner, member)[1] and invite(default_club, member, owner)[1]
    befriend(owner, ben)
    assert refusal_of(club, owner, ben) == "not_invitable"
    assert refusal_of(club, ben, owner) == "cannot_invite"


def test_in_family_mode_having_played_together_is_not_enough(ann, ben, cat, default_club):
    stored_match(default_club, [ben, cat])
    family.lock(ben, "1234")
    assert refusal_of(default_club, cat, ben) == refusal_of(default_club, ben, cat) == "not_invitable"
    assert invite(default_club, ann, ben)[1]


def test_a_block_takes_an_invitation_back_and_stops_the_next(owner, member, club):
    invite(club, owner, member)
    blocks.block(member, owner)
    assert (invitations.shown_to(member), notices(member)) == ([], [])
    assert refusal_of(club, owner, member) == refusal_of(club, member, owner) == "not_invitable"


def test_whom_the_room_keeps_out_is_not_invited_by_a_guest_of_it(ann, ben, cat, default_club):
    blocks.block(cat, ben)
    assert refusal_of(default_club, ann, ben, table_for(default_club, cat, ann, size=4)) == "kept_out"


def test_a_mute_stops_inviting_and_a_ban_stops_being_invited(owner, moderator, member, club):
    invite(club, moderator, member)
    with club_scope(club):
        sanctions.impose(club, owner, moderator, Sanction.Kind.MUTE, "Because", timedelta(days=1))
        sanctions.impose(club, owner, member, Sanction.Kind.BAN, "Because", timedelta(days=1))
    assert invitations.shown_to(member) == []
    assert (refusal_of(club, moderator, owner), refusal_of(club, owner, member)) == ("cannot_invite", "not_invitable")


def test_leaving_a_private_club_hides_its_invitation(owner, member, private_club, client_for):
    _, invitation = invite(private_club, owner, member)
    assert invitations.shown_to(member) == [invitation]
    with club_scope(private_club):
        Membership.objects.filter(user=member).delete()
    assert invitations.shown_to(member) == []
    assert client_for(member).post(f"{invitation.url}join/").status_code == 404


@pytest.mark.parametrize(
    ("limit", "code"),
    [("TO_ONE_PLAYER_A_DAY", "too_many_invitations_to_one"), ("TO_TABLES_AN_HOUR", "too_many_invitations")],
)
def test_invitations_are_limited(ann, ben, default_club, monkeypatch, limit, code):
    monkeypatch.setattr(inviting, limit, 1)
    invite(default_club, ann, ben)
    assert refusal_of(default_club, ann, ben, table_for(default_club, ann, size=4)) == code


def test_one_press_makes_one_challenge_which_join_starts(ann, ben, default_club, client_for):
    first, second = (client_for(ann).post(f"/invite/{ben.pk}/challenge/") for _ in range(2))
    assert first.url == second.url and notices(ben) == ["Ann challenged you"]
    browser, [invitation] = client_for(ben), invitations.shown_to(ben)
    assert "<b>Ann</b> challenged you" in browser.get("/invitations/").text
    response = browser.post(f"{invitation.url}join/")
    with club_scope(default_club):
        assert response.url == Challenge.objects.get().entrants.get(user=ben).table.url
    assert invitations.shown_to(ben) == []


def test_no_thanks_declines_the_challenge(ann, ben, default_club):
    with club_scope(default_club):
        challenge = inviting.to_challenge(default_club, ann, ben)
        invitations.decline(Invitation.objects.get(), ben)
        assert not challenge.entrants.filter(user=ben).exists()
    assert "Ben declined the challenge" in notices(ann)


def test_the_friends_page_invites_to_the_clubs_room_those_who_may_play_there(ben, owner, member, club, default_club):
    befriend(owner, member, ben)
    table_for(club, owner, size=4)
    assert {one.user: one.invite_in for one in people.lists_for(owner).friends} == {member: club, ben: default_club}


def test_invitations_are_in_the_download_follow_a_guest_and_go_with_the_account(ann, ben, cat, guest, default_club):
    befriend(guest, ann, cat)
    for sender in (ann, cat):
        invite(default_club, sender, guest)
    merging.merge(guest, cat)
    assert [(one["from"], one["to"]) for one in personal_data(cat)["invitations"]] == [("Ann", "Cat")]
    delete_account(cat)
    with all_clubs():
        assert not Invitation.objects.exists()


@pytest.mark.parametrize("to", ["table", "challenge"])
def test_an_invitation_ends_when_its_sender_is_removed_from_the_club(owner, moderator, member, club, to):
    with club_scope(club):
        (inviting.to_table if to == "table" else inviting.to_challenge)(club, member, moderator)
        members.remove(club, owner, member)  # Their seat stays, since no socket of theirs is there to give it up.
        assert invitations.shown_to(moderator) == [] and not invitations.is_on(Invitation.objects.get())


def test_one_that_crossed_with_a_block_admits_nobody(ann, ben, cat, default_club, monkeypatch):
    table = table_for(default_club, cat, ann, size=4)
    monkeypatch.setattr(inviting, "_count_against_limits", lambda actor, other: blocks.block(other, actor))
    _, invitation = invite(default_club, ann, ben, table)
    with club_scope(default_club):
        assert invitations.shown_to(ben) == [] and not invitations.is_on(invitation)


@pytest.mark.parametrize("kind", [Sanction.Kind.MUTE, Sanction.Kind.BAN])
def test_whom_a_club_has_silenced_cannot_invite_its_people_elsewhere(
    owner, moderator, member, club, default_club, kind
):
    stored_match(club, [member, owner])
    with club_scope(club):
        sanctions.impose(club, owner, member, kind, "Because", timedelta(days=1))
    assert refusal_of(default_club, member, moderator) == refusal_of(default_club, member, owner) == "not_invitable"
    befriend(member, owner)
    assert invite(default_club, member, owner)[1]


def test_a_late_no_thanks_buys_as_much_peace(ann, ben, default_club):
    _, invitation = invite(default_club, ann, ben)
    with club_scope(default_club):
        Invitation.objects.update(sent_at=invitation.sent_at - inviting.REST_AFTER_A_NO)
        invitations.decline(invitation, ben)
    assert refusal_of(default_club, ann, ben) == "just_declined"


@pytest.mark.parametrize("how", ["left behind", "merged into a blocked account"])
def test_a_guests_requests_and_invitations_leave_no_notice_that_leads_nowhere(ann, ben, guest, default_club, how):
    stored_match(default_club, [guest, ben])
    blocks.block(ben, ann)
    friendships.ask(guest, ben, default_club)
    invite(default_club, guest, ben)
    assert len(notices(ben)) == 2
    if how == "left behind":
        merging.leave_behind(guest)
    else:
        merging.merge(guest, ann)
    assert notices(ben) == []
