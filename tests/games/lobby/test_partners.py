"""Sharing a seat, through the table's pages, and what is kept of a pair's match."""

import json

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from accounts import blocks
from accounts.models import User
from clubs.models import Sanction
from clubs.scope import club_scope
from games.engine.record import read_record
from games.engine.replay import outcome
from games.engine.rules import Rules
from games.models import OwnRound
from games.models.statistics import Career
from games.services import partners
from games.services.history.matches import head_to_head
from games.services.levels import NEWCOMER_LEVEL, level_for
from moderation import tasks
from moderation.services import sanctions
from tests.games.sitting import Sitting
from tests.games.tables import table_for

UNSAID = "That seat can’t be shared right now."


@pytest.fixture
def ann(db):
    return User.objects.create_user("Ann")


@pytest.fixture
def ben(db):
    return User.objects.create_user("Ben")


@pytest.fixture
def cat(db):
    return User.objects.create_user("Cat")


def test_one_asks_the_other_accepts_and_either_splits_them_up(scene, ann, ben, cat):
    room = scene(ann, ben, cat)
    assertContains(room.get(cat, "room"), "Be a partner")
    assertNotContains(room.get(cat, "partner_ask_dialog"), ">Cat<")
    assert room.post(cat, "partner_ask", partner=ben.pk) == ""
    assertContains(room.get(cat, "room"), "Cancel")
    assertContains(room.get(ben, "room"), "wants to be your partner")
    assert room.post(ben, "partner_accept", cat.pk) == ""
    assert room.names == ["Ann", "Ben & Cat"]
    assertContains(room.get(cat, "room"), "You are in!")
    assertNotContains(room.get(cat, "room"), "Be a partner")
    with club_scope(room.table.club):
        assert room.table.free_seats == 2
    assert room.post(cat, "partner_split", cat.pk) == ""
    assert room.names == ["Ann", "Ben", "Cat"]


def test_a_visitor_at_a_full_table_becomes_a_guest_by_asking_and_the_host_can_say_yes(scene, ann, ben):
    room = scene(ann, ben, size=2)
    assertContains(room.get(None, "room"), "Be a partner")
    assert "Choose a player" in room.post(None, "partner_ask", partner="nobody")
    assert "already called Ben" in room.post(None, "partner_ask", partner=ben.pk, name="Ben")
    room.post(None, "partner_ask", partner=ben.pk, name="Dot")
    assertContains(room.get(ann, "room"), "Pair them")
    assert room.post(ann, "partner_pair", first=ben.pk, second=room.view.asks[0].user) == ""
    assert room.names[1].startswith("Ben & Dot")
    assert "need a free seat" in room.post(ben, "partner_split", ben.pk)


def test_a_name_that_was_typed_for_a_seat_is_carried_into_asking(scene, ann, guest):
    room = scene(ann)
    for visitor in (None, guest):
        assertContains(room.get(visitor, "room"), 'hx-include=".room-join"')
        assertContains(room.client(visitor).get(room.url("partner_ask_dialog"), {"name": "Dot"}), 'value="Dot"')
    room.post(guest, "partner_ask", partner=ann.pk, name="Dot")
    assert [ask.name for ask in room.view.asks] == ["Dot"]


def test_only_the_host_pairs_people_and_stays_the_host_at_anothers_seat(scene, ann, ben, cat):
    room = scene(ann, ben, cat)
    assert "Only the table’s host" in room.post(ben, "partner_pair", first=ben.pk, second=cat.pk)
    assert "two different players" in room.post(ann, "partner_pair", first=ben.pk, second=ben.pk)
    room.post(ann, "partner_pair", first=ben.pk, second=ann.pk)
    assertContains(room.get(ann, "room"), "room-start")
    assertContains(room.get(ann, "room"), "Add a bot")
    assertNotContains(room.get(ben, "room"), "Add a bot")
    assert room.post(ann, "table_remove", 0, person=ben.pk) == ""
    assert (room.names, room.table.barred) == (["Ann", "Cat"], [ben.pk])


def test_a_latecomer_is_told_that_they_play_from_the_next_round(scene, ann, ben, cat):
    room = scene(ann, ben, size=2)
    room.deal()
    assertContains(room.get(cat, "room_way_in"), "Be a partner")
    room.post(cat, "partner_ask", partner=ben.pk)
    assertContains(room.get(ben, "room_between"), "starting next round")
    room.post(ben, "partner_accept", cat.pk)
    assertContains(room.get(cat, "room_way_in"), "You play next round.")


@pytest.mark.parametrize("asker_blocks", [False, True])
def test_a_block_keeps_two_from_a_seat_and_parts_those_who_share_one(scene, ann, ben, cat, asker_blocks):
    room = scene(ann, ben, partners={ben.pk: cat})
    blocks.block(*(cat, ben) if asker_blocks else (ben, cat))
    assert room.names == ["Ann", "Ben", "Cat"]
    assert UNSAID in room.post(cat, "partner_ask", partner=ben.pk)
    assert UNSAID in room.post(ann, "partner_pair", first=ben.pk, second=cat.pk)


def test_a_ban_takes_one_of_a_pair_from_the_seat_and_ends_a_request(scene, club, owner, enrol, ann, ben, cat):
    for user in (ann, ben, cat):
        enrol(user, club)
    room = scene(owner, ann, club=club, partners={ann.pk: ben})
    room.post(cat, "partner_ask", partner=owner.pk)
    room.deal()
    for user in (ben, cat):
        with club_scope(club):
            sanctions.impose(club, owner, user, Sanction.Kind.BAN, "Because")
        tasks.vacate_seats(user.pk)
    seat = room.view.seats[1]
    assert ([one.left for one in seat.pair], seat.bot) == ([False, True], None)
    assert UNSAID in room.post(owner, "partner_accept", cat.pk)


def test_asking_again_and_again_is_refused(scene, ann, ben, monkeypatch):
    monkeypatch.setattr(partners, "ASKS_IN_TEN_MINUTES", 1)
    room = scene(ann)
    room.post(ben, "partner_ask", partner=ann.pk)
    assert room.post(ann, "partner_drop_ask", ben.pk) == ""
    assert "Please wait a little" in room.post(ben, "partner_ask", partner=ann.pk)
    assert room.view.asks == ()


def test_both_have_the_match_but_neither_its_figures_and_it_can_be_studied(client_for, default_club, ann, ben, cat):
    club = default_club
    table = table_for(club, ann, ben, partners={ann.pk: cat}, rules=Rules(nertz_size=5), rounds=1, auto_start=True)
    sitting = Sitting(table, {ann: 10, ben: 1, cat: 0})
    sitting.play(until=lambda state: state.stage == "playing").flip(cat)
    match = sitting.play().archive()

    with club_scope(club):
        results = {one.user: one.result for one in match.participants.all()}
        assert results[ann] == results[cat] != results[ben]
        assert [own.participant.user for own in OwnRound.objects.all()] == [ben]
        careers = {career.user: (career.matches, career.rounds) for career in Career.objects.all()}
        assert careers == {ann: (1, 0), cat: (1, 0), ben: (1, 1)}
        assert (head_to_head(ann, cat, club)["matches"], head_to_head(cat, ben, club)["matches"]) == (0, 1)
    assert level_for(ann) == NEWCOMER_LEVEL

    browser = client_for(cat)
    assertContains(browser.get(club.url("player", cat.pk)), match.url)
    assert browser.get(club.url("player_csv", cat.pk)).text.splitlines()[1].endswith(",Ann,no")
    file = browser.get(club.url("record", table.id)).content
    assert json.loads(file)["seats"] == [{"name": "Ann & Cat", "players": ["Ann", "Cat"]}, {"name": "Ben"}]
    assert outcome(read_record(file))["totals"] == list(sitting.state.totals)
    replayed = browser.get(club.url("replay", table.id, 1)).context["config"]
    assert (replayed["seat"], replayed["events"][0]["by"]) == (0, 1)
    review = browser.get(club.url("review", table.id, 1)).context
    assert review["is_own"] and review["shares"][1] == {"name": "Cat", "plays": 0, "flips": 1}
