"""A guest who logs in brings everything into the account, or is left behind and holds nobody up."""

from datetime import timedelta
from html import unescape
from unittest.mock import Mock

import pytest
from allauth.account.models import EmailAddress
from django.contrib.admin.models import LogEntry
from django.core.exceptions import ValidationError
from django.db.models import ForeignObjectRel

from accounts import blocks, family, friends, merging
from accounts.models import Block, QueuedMail, User
from accounts.services import reset_name, reset_path
from clubs.models import AuditEntry, BanLink, Invite, JoinRequest, Membership, Sanction
from clubs.permissions import is_member, why_cannot_chat, why_cannot_play
from clubs.scope import all_clubs, club_scope
from events.models import Event
from events.services import pairs
from games.bots.profile import Profile
from games.engine.rules import Rules
from games.live import decide
from games.live.store import StoreUnavailable
from games.models import Participant
from games.models.inbox import Subscription
from games.models.ladder import Climb
from games.models.ranked import RankedResult, Rating, Standing, Ticket
from games.models.statistics import Career
from games.services import departures, inbox, logs
from games.services.challenges import daily, results
from games.services.history.careers import SUMS
from games.tasks import departures as tasks
from moderation.models import Appeal, Case
from moderation.services import sanctions
from tests.accounts.steps import PASSWORD, choose_password, log_in, logged_in
from tests.events.steps import event_in
from tests.games.challenges.attempts import challenge_in, move_deadline, play
from tests.games.matches import stored_match
from tests.games.sitting import Sitting
from tests.games.tables import table_for
from tests.moderation.steps import case_about
from tests.pads.steps import pad_with
from tests.social.steps import befriend, invite
from tests.walker.world import quick_daily

pytestmark = pytest.mark.usefixtures("copied_on_request")

QUESTION = "/accounts/guest/"
ONLY_FOR_THE_REGISTERED = {
    # Addresses and mail
    (EmailAddress, "user"),
    (QueuedMail, "user"),
    (Subscription, "user"),
    # Ranked play
    *((model, "user") for model in (RankedResult, Rating, Standing, Ticket)),
    # Asking to join, and the work of staff
    (JoinRequest, "user"),
    (Appeal, "decided_by"),
    (AuditEntry, "actor"),
    (Case, "claimed_by"),
    (Event, "author"),
    (Event, "organizer"),
    (Invite, "created_by"),
    (LogEntry, "user"),
    (Sanction, "by"),
    (User.groups.through, "user"),
    (User.user_permissions.through, "user"),
    (User, "merged_into"),
    (User, "offered_to"),
}


def log_in_form(player):
    """With the PIN, which a guest whose family mode is locked needs."""
    return {"login": player.username, "password": PASSWORD, "pin": "1234"}


@pytest.fixture
def answer(client_for, guest, player, committing):
    """answer(do) logs the guest's browser in as the player, presses that button, and returns the browser."""

    def answer(do, **more):
        browser = client_for(guest)
        assert browser.post("/accounts/login/", log_in_form(player)).url.startswith(QUESTION)
        with committing():
            assert browser.post(QUESTION, {"do": do, **more}).status_code == 302
        player.refresh_from_db()
        return browser

    return answer


@pytest.fixture
def busy_guest(guest, owner, member, outsider, administrator, club, default_club, enrol, scene):
    """Has one of everything that a guest can have."""
    enrol(guest, club)
    stored_match(default_club, [guest, owner])
    stored_match(default_club, [guest], "ladder", levels=[10], bots=[1])
    play(quick_daily(default_club, owner), guest)
    challenge_in(default_club, guest)
    scene(guest, owner).post(guest, "chat_say", text="Hello")
    scene(guest).post(guest, "room_rename", room_name="Our room")
    under_way = scene(owner, bots=[Profile()], size=2)
    under_way.deal()
    under_way.post(guest, "sit")
    inbox.notify([guest], "Hello", "/")
    inbox.notify([owner], "Hello from {actor}", "/", actor=guest)
    befriend(guest, owner)
    friends.ask(guest, member)
    friends.ask(administrator, guest)
    invite(club, guest, owner)
    invite(club, owner, guest)
    event_in(club, owner, [guest])
    for accepts in (True, False):
        event = event_in(club, owner, [owner], title=f"Pairs {accepts}", pairs_allowed=True)
        with club_scope(club):
            pairs.invite(event, owner, guest)
            if accepts:
                pairs.accept(event.entries.get(), guest)
    blocks.block(guest, outsider)
    blocks.block(outsider, guest)
    case_about(guest, club, member)
    case_about(member, club, guest)
    sanctions.impose(club, owner, guest, Sanction.Kind.MUTE, "Because", timedelta(days=1))
    ban = sanctions.impose(default_club, administrator, member, Sanction.Kind.BAN, "Because")
    BanLink.objects.create(ban=ban, user=guest, through=BanLink.Through.BROWSER)
    reset_name(guest, "Gusty")
    named_on = pad_with(club, guest, [(20, 0), (9, 4)])
    with club_scope(club):
        named_on.seats.filter(index=0).update(user=guest)
    family.lock(guest, "1234")
    return guest


def references_to(user):
    """How many rows point at the user, for every foreign key in every app."""
    keys = [each.field for each in User._meta.get_fields(include_hidden=True) if isinstance(each, ForeignObjectRel)]
    counts = {(key.model, key.name): key.model._base_manager.filter(**{key.name: user}).count() for key in keys}
    return {key: count for key, count in counts.items() if key not in ONLY_FOR_THE_REGISTERED}


def test_every_foreign_key_to_a_user_is_moved(busy_guest, player, club, default_club):
    had = references_to(busy_guest)
    assert [key for key, count in had.items() if not count] == [], "Give the guest one, or list it as not a guest’s."
    assert not any(references_to(player).values())
    merging.merge(busy_guest, player)
    assert references_to(player) == had, "Move these in a receiver of guest_merged."
    assert not any(references_to(busy_guest).values())
    assert (player.has_played, player.family_mode, bool(player.family_pin)) == (True, True, True)
    assert "muted" in why_cannot_chat(player, club)
    with club_scope(default_club):
        assert daily.streak_of(player, daily.today(default_club).day).current == 1
    with pytest.raises(ValidationError, match="no longer here"):
        merging.merge(busy_guest, player, "1234")


def test_the_question_and_a_no_both_say_all_that_the_guest_has(busy_guest, player, club, client_for, answer):
    asked = client_for(busy_guest)
    assert asked.post("/accounts/login/?next=/ladder/", log_in_form(player)).url == f"{QUESTION}?next=%2Fladder%2F"
    assert QUESTION in asked.get("/history/").text
    pages = [asked.get(QUESTION).text, answer("leave").get("/history/").text]
    things = ["3 matches", "4 seats", "Level 1", "Harbour Aces", "1 challenge", "streak of 1 day", "unread notices"]
    things += ["1 score pad", "2 events", "1 friend", "1 blocked player", "mute in Harbour Aces", "Family mode, locked"]
    for page in map(unescape, pages):
        assert [thing for thing in things if thing not in page] == []
    assert QUESTION not in pages[1] and not any(references_to(player).values()) and not player.family_mode
    with club_scope(club):
        assert not Membership.objects.filter(user=busy_guest).exists()


@pytest.mark.parametrize("how", ["answers no", "logs out", "logs in, and out without an answer"])
def test_a_guest_who_is_left_behind_frees_their_seat(guest, owner, player, scene, answer, committing, how):
    room = scene(guest, owner)
    played = stored_match(room.table.club, [guest, owner])
    if how == "answers no":
        answer("leave")
    else:
        if "logs in" in how:
            log_in(room.client(guest), player.username)
        with committing():
            room.client(guest).post("/accounts/logout/")
    assert (room.names, room.view.host) == (["Olive"], 0)
    assert "Gus" in room.client(owner).get(played.url).text


def test_on_a_shared_tablet_the_guest_can_be_had_back(guest, owner, scene, answer):
    room = scene(guest, owner)
    assert logged_in(answer("return")) == guest
    assert room.names == ["Gus", "Olive"]


@pytest.mark.parametrize("account_is_older", [True, False])
def test_another_players_ban_comes_only_to_an_account_made_after_it_and_is_named_first(
    guest, player, owner, member, club, enrol, client_for, account_is_older
):
    ban = sanctions.impose(club, owner, member, Sanction.Kind.BAN, "Because")
    BanLink.objects.create(ban=ban, user=enrol(guest, club), through=BanLink.Through.BROWSER)
    User.objects.filter(pk=player.pk).update(date_joined=ban.created + timedelta(hours=-1 if account_is_older else 1))
    browser = client_for(guest)
    log_in(browser, player.username)
    assert ("that ban applies to your account too" in browser.get(QUESTION).text) != account_is_older
    browser.post(QUESTION, {"do": "merge"})
    assert is_member(player, club) and (why_cannot_play(player, club) is None) == account_is_older


def test_withdrawing_the_reset_of_a_merged_guests_name_leaves_the_accounts_alone(guest, player, administrator):
    reset = sanctions.impose(None, administrator, guest, Sanction.Kind.RENAME, "Because")
    merging.merge(guest, player)
    with all_clubs():
        sanctions.lift(Sanction.objects.get(pk=reset.pk), administrator, "A mistake")
    player.refresh_from_db()
    assert player.username == "Zoë Lee"


def test_an_unanswered_question_outlasts_its_session(guest, player, club, enrol, client_for):
    first, second, third = client_for(enrol(guest, club)), client_for(None), client_for(None)
    log_in(first, player.username)
    first.session.delete()
    assert log_in(second, player.username).url.startswith(QUESTION)
    second.post(QUESTION, {"do": "merge"})
    assert is_member(player, club)
    assert log_in(third, player.username).url == "/"


def test_a_guest_who_was_had_back_is_out_of_reach_of_the_accounts_other_sessions(
    guest, player, club, enrol, client_for
):
    tablet, phone = client_for(enrol(guest, club)), client_for(None)
    for browser in (tablet, phone):
        assert browser.post("/accounts/login/", log_in_form(player)).url.startswith(QUESTION)
    tablet.post(QUESTION, {"do": "return"})
    phone.post("/accounts/logout/")
    assert logged_in(tablet) == guest
    assert log_in(phone, player.username).url == "/"


def test_a_reset_link_asks_too(guest, player, scene):
    browser = scene(guest).client(guest)
    assert choose_password(browser, reset_path(player)).url.startswith(QUESTION)


def test_a_locked_account_needs_its_pin(guest, player, club, enrol, client_for, answer):
    family.lock(player, "1234")
    browser = client_for(enrol(guest, club))
    log_in(browser, player.username)
    assert "isn’t the PIN" in browser.post(QUESTION, {"do": "merge", "pin": "1111"}).text
    assert not is_member(player, club)
    answer("merge", pin="1234")
    assert is_member(player, club)


@pytest.mark.parametrize("log_hears", [True, False])
def test_a_match_that_was_running_ends_as_the_accounts(
    guest, player, owner, default_club, answer, monkeypatch, log_hears
):
    rules = Rules(nertz_size=5, max_rounds=2)
    table = table_for(default_club, guest, owner, rules=rules, rounds=2, auto_start=True)
    Sitting(table, {guest: 10, owner: 1}).play(until=lambda state: state.results).archive()
    retried = []
    if not log_hears:
        monkeypatch.setattr(departures, "hand_over", Mock(side_effect=StoreUnavailable))
        monkeypatch.setattr(tasks.hand_over, "delay", lambda *args: retried.append(args))
    answer("merge")
    assert len(retried) == (not log_hears)
    sitter = player if log_hears else guest
    assert (logs.look(table).seats[0].user, logs.look(table).host) == (sitter.pk, 0)
    match = Sitting(table, {sitter: 10, owner: 1}).play().archive()
    with all_clubs():
        assert [(one.user, one.rounds_played) for one in match.participants.all()] == [(player, 2), (owner, 2)]
        assert list(Career.objects.exclude(user=owner).values_list("user", "matches", "rounds")) == [(player.pk, 1, 2)]


def test_where_both_sat_the_account_keeps_only_its_own_seat(guest, player, owner, default_club, scene, answer):
    room = scene(guest, player, owner)
    stored_match(default_club, [guest, player])
    alone = stored_match(default_club, [guest], bots=[1], seed="1")
    with all_clubs():
        parts = [Participant.objects.get(user=player), alone.participants.get()]
    answer("merge")
    assert room.names == ["Zoë Lee", "Olive"]
    with all_clubs():
        assert list(Participant.objects.filter(user=player).order_by("pk")) == parts
        sums = {name: sum(part.credited[name] for part in parts) for name in SUMS}
        assert list(Career.objects.values(*SUMS)) == [sums]


def test_logging_in_is_no_way_back_to_a_table_and_loses_no_private_chat(guest, player, owner, scene, answer):
    barring, listed = scene(owner, guest), scene(owner, guest)
    barring.submit(decide.expel, user=guest.pk)
    listed.post(owner, "chat_say", text="between us")
    listed.post(owner, "table_public", public="True")
    answer("merge")
    assert "You were removed" in barring.post(player, "sit")
    assert inbox.unread(player) == 1
    assert "between us" in listed.get(player, "chat").text


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("guest_first", [False, True])
def test_the_first_attempt_counts(guest, player, owner, default_club, answer, guest_first, closed):
    challenge = challenge_in(default_club, owner)
    first, second = (guest, player) if guest_first else (player, guest)
    counted, struck = play(challenge, first, level=1), play(challenge, second, level=10)
    play(challenge, owner, level=7)
    if closed:
        move_deadline(challenge, seconds=-1)
        results.keep_deadlines()
    browser = answer("merge")
    with club_scope(default_club):
        challenge.refresh_from_db()
        rows = list(results.standings(challenge))
        assert {row.user: row.table_id for row in rows}[player] == counted.table_id
        assert [row.place for row in rows] == [1, 2]
        second_try = Participant.objects.get(match__table=struck.table_id)
        assert (second_try.user, second_try.result, second_try.seat.place) == (player, "unplaced", None)
    assert browser.get(challenge.url).status_code == 200
    assert browser.get(default_club.url("match", struck.table_id)).status_code == (200 if closed else 302)


def test_what_both_have_is_had_once(guest, player, owner, member, outsider, club, default_club, enrol, answer):
    challenge = challenge_in(default_club, owner, guest, player)
    for user, level, rung in [(player, 1, 10), (guest, 10, 1)]:
        enrol(user, club)
        blocks.block(user, outsider)
        case_about(user, club, member)
        stored_match(default_club, [user], "ladder", levels=[level], bots=[rung])
    blocks.block(guest, player)
    answer("merge")
    with all_clubs():
        assert list(Climb.objects.values_list("user", "level", "played", "needed")) == [(player.pk, 1, 2, 2)]
        assert [(case.subject, case.reports.count()) for case in Case.objects.all()] == [(player, 2)]
        assert {entrant.user for entrant in challenge.entrants.all()} == {owner, player}
    assert list(Block.objects.values_list("blocker", "blocked")) == [(player.pk, outsider.pk)]
    assert is_member(player, club)
