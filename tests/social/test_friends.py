"""Friends are by request and consent, and a no is final without being told."""

import random
from contextlib import suppress
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts import blocks, family, friends, guests, merging
from accounts.models import Block, FriendRequest, Friendship, SeenBy, User
from accounts.services import delete_account, personal_data
from clubs.models import Membership, Sanction
from clubs.scope import club_scope
from games.services import online
from moderation.services import sanctions
from social.services import friendships, opponents, people, presence
from tests.games.challenges.attempts import notices
from tests.games.matches import stored_match
from tests.pads.steps import saved_pad
from tests.social.steps import befriend, invite


@pytest.fixture
def press(client_for):
    """press(user, "ask", other) presses a button, and returns the page that follows."""

    def press(user, do, other):
        browser = client_for(user)
        return browser.post(f"/friends/{other.pk}/", {"do": do}, headers={"Referer": "/friends/"}, follow=True).text

    return press


def names(users):
    return sorted(map(str, users))


def test_a_request_makes_friends_only_once_it_is_accepted(ann, guest, press):
    assert "Cancel request" in press(ann, "ask", guest)
    assert (names(friends.friends_of(ann)), notices(guest)) == ([], ["Ann sent you a friend request"])
    assert "no longer open" in press(ann, "accept", guest)
    assert "You and Ann are now friends." in press(guest, "accept", ann)
    assert (names(friends.friends_of(ann)), names(friends.friends_of(guest))) == (["Gus"], ["Ann"])
    assert (notices(ann), notices(guest)) == (["You and Gus are now friends"], [])

    press(guest, "remove", ann)
    assert not Friendship.objects.exists() and len(notices(ann)) == 1


def test_crossing_requests_make_friends(ann, ben, press):
    press(ann, "ask", ben)
    assert "You and Ann are now friends." in press(ben, "ask", ann)
    assert friends.are_friends(ann, ben) and not FriendRequest.objects.exists()


def test_a_no_looks_like_waiting_and_asking_again_reaches_nobody(ann, ben, press):
    press(ann, "ask", ben)
    press(ben, "decline", ann)
    assert friends.requests_from(ann).count() == 1
    press(ann, "cancel", ben)
    blocks.block(ann, ben)
    blocks.unblock(ann, ben)
    assert "You sent Ben a friend request." in press(ann, "ask", ben)
    assert (notices(ben), list(friends.requests_to(ben))) == ([], [])

    FriendRequest.objects.update(changed_at=timezone.now() - friends.REQUEST_KEPT - timedelta(minutes=1))
    friends.forget_old_requests()
    press(ann, "ask", ben)
    assert notices(ben) == ["Ann sent you a friend request"]


def test_a_canceled_request_is_gone_and_rings_no_second_time(ann, ben, press):
    press(ann, "ask", ben)
    press(ann, "cancel", ben)
    assert "no longer open" in press(ben, "accept", ann)
    press(ann, "ask", ben)
    assert (notices(ben), friends.requests_to(ben).count()) == ([], 1)


def test_a_block_ends_a_friendship_and_requests_and_is_not_told(ann, ben, cat, press):
    befriend(ann, ben)
    press(cat, "ask", ann)
    blocks.block(ann, ben)
    blocks.block(ann, cat)
    assert not Friendship.objects.exists() and not friends.requests_to(ann) and not friends.requests_from(cat)
    assert "You sent Ann a friend request." in press(ben, "ask", ann)
    assert (notices(ann), notices(ben), list(friends.requests_to(ann))) == ([], [], [])
    assert "Unblock them first" in press(ann, "ask", ben)


def test_whatever_players_press_a_friendship_is_mutual_and_never_crosses_a_block(ann, ben, cat):
    chance, players = random.Random(1), [ann, ben, cat]
    actions = [friends.ask] * 3 + [friends.accept, friends.decline, friends.cancel, friends.remove]
    actions += [blocks.block, blocks.unblock, blocks.unblock]
    ever = set()
    for _ in range(120):
        with suppress(ValidationError):
            chance.choice(actions)(*chance.sample(players, 2))
        pairs = set(Friendship.objects.values_list("user", "friend"))
        waiting = set(FriendRequest.objects.filter(canceled=False, declined=False).values_list("sender", "receiver"))
        apart = {way for pair in Block.objects.values_list("blocker", "blocked") for way in (pair, pair[::-1])}
        assert pairs == {pair[::-1] for pair in pairs}
        assert not pairs & apart and not waiting & (apart | pairs)
        ever |= pairs
    assert ever


def test_a_locked_family_mode_needs_the_pin_to_ask_and_to_accept(ann, ben, cat, press, client_for):
    family.lock(ann, "1234")
    press(ben, "ask", ann)
    assert "Ask a parent" in press(ann, "accept", ben) and "Ask a parent" in press(ann, "ask", cat)
    browser, page = client_for(ann), f"/friends/{ben.pk}/pin/"
    assert page in browser.get("/friends/").text
    assert "PIN." in browser.post(page, {"do": "accept", "pin": "9999"}).context["problem"]
    assert not friends.are_friends(ann, ben)
    assert browser.post(page, {"do": "accept", "pin": "1234", "next": "https://example.org/"}).url == "/friends/"
    assert friends.are_friends(ann, ben)


@pytest.mark.parametrize("kind", [Sanction.Kind.MUTE, Sanction.Kind.BAN])
def test_somebody_muted_or_banned_sends_no_request(ann, ben, administrator, default_club, kind):
    with club_scope(default_club):
        sanctions.impose(default_club, administrator, ann, kind, "Because", timedelta(days=1))
    with pytest.raises(ValidationError) as refusal:
        friendships.ask(ann, ben, default_club)
    assert refusal.value.code == "cannot_ask"


@pytest.mark.parametrize(
    ("limit", "code"),
    [("REQUESTS_A_DAY", "too_many_requests"), ("MAX_WAITING_REQUESTS", "too_many_waiting")],
)
def test_requests_are_limited(ann, ben, cat, monkeypatch, limit, code):
    monkeypatch.setattr(friends, limit, 1)
    friends.ask(ann, ben)
    friends.ask(ann, ben)
    with pytest.raises(ValidationError) as refusal:
        friends.ask(ann, cat)
    assert refusal.value.code == code


def test_neither_side_can_pass_the_limit_on_friends(ann, ben, cat, guest, monkeypatch):
    monkeypatch.setattr(friends, "MAX_FRIENDS", 1)
    friends.ask(ann, cat)
    friends.ask(guest, ann)
    befriend(ann, ben)
    for user, sender, code in [(ann, guest, "too_many_friends"), (cat, ann, "their_list_is_full")]:
        with pytest.raises(ValidationError) as refusal:
            friends.accept(user, sender)
        assert refusal.value.code == code


def test_only_friends_see_that_one_is_online_until_one_chooses(ann, ben, cat, club, default_club, client_for):
    def seen_by():
        return names(viewer for viewer in (ben, cat) if ann in presence.here_for(viewer))

    def choose(choice):
        client_for(ann).post("/friends/online/", {"seen_by": choice})
        return seen_by()

    befriend(ann, ben)
    assert seen_by() == []
    with online.visiting(club, ann.pk):
        assert seen_by() == ["Ben"]
        assert list(presence.here_for(ben, club)) == [ann] and not presence.here_for(ben, default_club)
        assert 'class="online"' in client_for(ben).get("/friends/").text
        assert 'class="online"' not in client_for(cat).get(f"/player/{ann.pk}/").text
        assert (choose("nobody"), choose("everybody"), choose("nonsense")) == ([], ["Ben", "Cat"], ["Ben", "Cat"])
        blocks.block(ann, cat)
        assert seen_by() == ["Ben"]
        blocks.unblock(ann, cat)
        family.set_family_mode(ann, True)
        assert seen_by() == ["Ben"]


def test_recent_opponents_are_from_ones_own_matches_in_clubs_that_one_can_see(
    ann, ben, cat, guest, member, moderator, owner, default_club, private_club, client_for
):
    def met(user):
        return [str(opponent.user) for opponent in opponents.recent(user)]

    stored_match(private_club, [member, owner])
    stored_match(default_club, [member, ann, ben, guest], public=False)
    saved_pad(private_club, moderator, member)
    assert met(member) == ["Ann", "Ben", "Gus", "Olive"]
    assert met(cat) == [] and "Mabel" not in client_for(cat).get("/friends/").text

    blocks.block(ann, member)
    delete_account(guest)
    with club_scope(private_club):
        Membership.objects.filter(user=member).delete()
    assert met(member) == ["Ben"]


def test_only_a_matchs_players_are_offered_each_other(ann, ben, cat, default_club, client_for):
    match = stored_match(default_club, [ann, ben], public=False)
    for address in (match.url, f"/t/{match.table_id}/result/"):
        assert f'action="/friends/{ben.pk}/"' in client_for(ann).get(address).text
        assert "Add friend" not in client_for(cat).get(address).text


def test_the_friends_page_takes_as_many_queries_for_many_people_as_for_one(ann, default_club, client_for):
    def queries_after_meeting(count):
        for _ in range(count):
            friend, asking, asked, rival = (User.objects.create_user(guests.suggest_name()) for _ in range(4))
            befriend(ann, friend)
            friends.ask(asking, ann)
            friends.ask(ann, asked)
            stored_match(default_club, [ann, rival])
        with CaptureQueriesContext(connection) as queries:
            browser.get("/friends/")
        return len(queries)

    browser = client_for(ann)
    browser.get("/friends/")
    assert queries_after_meeting(1) == queries_after_meeting(3)


def test_the_download_has_it_all_but_tells_of_no_no_and_deletion_leaves_nothing(ann, ben, cat, guest):
    befriend(ann, ben)
    friends.ask(ann, cat)
    friends.decline(cat, ann)
    friends.ask(guest, ann)
    data = personal_data(ann)
    assert [friend["name"] for friend in data["friends"]] == ["Ben"] and data["seen_online_by"] == "friends"
    assert data["friend_requests_sent"] == [{"to": "Cat", "canceled": False}]
    assert data["friend_requests_received"] == [{"from": "Gus", "declined": False}]
    delete_account(ann)
    assert not Friendship.objects.exists() and not FriendRequest.objects.exists()


def test_a_guests_friends_come_along_into_an_account_as_far_as_its_blocks_allow(ann, ben, cat, owner, outsider, guest):
    befriend(guest, ann, ben, cat, owner)
    befriend(ann, owner)
    friends.ask(ann, ben)
    friends.ask(outsider, guest)
    blocks.block(cat, ann)
    friends.set_seen_by(guest, SeenBy.NOBODY)
    assert "4 friends" in merging.belongings(guest)

    merging.merge(guest, ann)
    ann.refresh_from_db()
    assert (names(friends.friends_of(ann)), names(friends.friends_of(ben))) == (["Ben", "Olive"], ["Ann"])
    assert Friendship.objects.count() == 4 and ann.seen_by == SeenBy.NOBODY
    assert list(map(str, FriendRequest.objects.all())) == ["Otto asks Ann"]


def test_a_guest_who_expires_takes_their_friendships_along(ann, guest):
    befriend(ann, guest)
    User.objects.filter(pk=guest.pk).update(date_joined=timezone.now() - timedelta(days=guests.IDLE_DAYS + 1))
    guests.expire_guests()
    assert not Friendship.objects.exists() and not User.objects.filter(pk=guest.pk).exists()


def test_a_request_from_before_the_lock_makes_no_friend_without_the_pin(ann, ben, press):
    press(ann, "ask", ben)
    family.lock(ann, "1234")
    assert "no longer open" in press(ben, "accept", ann)
    press(ben, "ask", ann)
    assert not friends.are_friends(ann, ben)


def test_another_clubs_address_is_no_way_around_a_mute(ann, ben, administrator, club, default_club, client_for):
    with club_scope(default_club):
        sanctions.impose(default_club, administrator, ann, Sanction.Kind.MUTE, "Because", timedelta(days=1))
    assert client_for(ann).post(club.url("friendship", ben.pk), {"do": "ask"}).status_code == 302
    assert (notices(ben), list(friends.requests_to(ben))) == ([], [])


def test_a_ban_from_the_site_takes_back_the_players_requests(ann, ben, member, owner, administrator, club, press):
    for sender in (ann, member):
        press(sender, "ask", ben)
    sanctions.impose(None, administrator, ann, Sanction.Kind.BAN, "Because")
    with club_scope(club):
        sanctions.impose(club, owner, member, Sanction.Kind.BAN, "Because")
    assert (notices(ben), friends.requests_to(ben).count()) == (["Mabel sent you a friend request"], 1)


def test_requests_that_cross_in_a_merge_are_listed_once(ann, ben, guest):
    friends.ask(guest, ben)
    friends.ask(ben, ann)
    merging.merge(guest, ann)
    lists = people.lists_for(ann)
    assert ([person.user for person in lists.asking], lists.asked) == ([ben], [])


def test_a_players_page_takes_as_many_queries_however_much_the_two_share(ann, ben, default_club, client_for):
    def queries_after_playing(count):
        for _ in range(count):
            other = User.objects.create_user(guests.suggest_name())
            befriend(other, ann, ben)
            stored_match(default_club, [ann, ben, other])
            invite(default_club, other, ann)
        with online.visiting(default_club, ben.pk), CaptureQueriesContext(connection) as queries:
            assert 'class="online"' in browser.get(f"/player/{ben.pk}/").text
        return len(queries)

    befriend(ann, ben)
    browser = client_for(ann)
    browser.get(f"/player/{ben.pk}/")
    assert queries_after_playing(1) == queries_after_playing(2)
