"""Head starts, latecomers, sitting out and the last round, from the table's buttons to the match's pages."""

import json
from functools import partial

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from clubs.scope import club_scope
from games.bots.profile import Profile
from games.engine.record import read_record
from games.engine.replay import outcome
from games.engine.rules import PRESETS, Rules
from games.live import decide, entries
from games.live import protocol as p
from games.models import OwnRound
from games.services import lobby, logs
from games.services.levels import level_for
from games.services.rooms import next_match
from moderation.fair_play import measure
from tests.games.sitting import Sitting

pytestmark = pytest.mark.django_db


def end_round(room):
    for entry in (entries.Go, entries.Stalled):
        room.submit(lambda _, at, entry=entry: entry(at))


def test_the_host_gives_head_starts_in_plain_words_and_everybody_sees_them(scene, owner, member):
    room = scene(owner, member)
    assert "Big head start: 7 cards" in room.get(owner, "room_head_starts").text
    assert room.get(member, "room_head_starts").status_code == 403
    form = {"occupant": room.names, "seat_0": 13, "seat_1": 7}
    assert "Only the table’s host" in room.post(member, "table_head_starts", **form)
    assert "from 5 to 20 cards" in room.post(owner, "table_head_starts", **form | {"seat_1": 4})
    assert "has changed" in room.post(owner, "table_head_starts", **form | {"occupant": room.names[::-1]})
    assert room.post(owner, "table_head_starts", **form) == ""
    assert f"Head start: {member} (7 cards)" in room.get(member, "room").text
    with club_scope(room.table.club):
        assert [seat.nertz_size for seat in room.table.seats.all()] == [None, 7]


def test_the_relaxed_preset_offers_to_even_it_out(scene, owner):
    room = scene(owner, rules=PRESETS["Relaxed"], head_starts=[9])
    assert "room-even-out" in room.get(owner, "room").text
    assert "room-even-out" not in scene(owner).get(owner, "room").text
    assert room.post(owner, "table_head_starts", even_out="on") == ""
    assert (room.table.even_out, room.view.seats[0].nertz_size) == (True, 9)


def test_a_latecomer_is_offered_a_free_seat_and_told_when_they_play(scene, owner, member, outsider):
    room = scene(owner, member, size=3, public=True)
    room.deal()
    with club_scope(room.table.club):
        assert lobby.offer(room.table, outsider) == "next_round"
    assert "Play next round" in room.get(outsider, "room_way_in").text
    room.post(outsider, "sit")
    assert "You play next round." in room.get(outsider, "room_way_in").text


def test_the_buttons_for_sitting_out_and_for_the_last_round(scene, owner, member):
    room = scene(owner, member, bots=[Profile(1)])
    room.deal()
    assert "Make this round the last" in room.get(owner, "room_between").text
    end_round(room)
    assert room.post(member, "table_sit_out") == ""
    assert "Deal me in" in room.get(member, "room_between").text
    assert "needs two players" in room.post(owner, "table_sit_out")
    assert room.post(member, "table_sit_out", out="False") == "" and not room.view.seats[1].sits_out
    assert "too late" in room.post(owner, "table_last_round", round=1)
    assert room.post(owner, "table_last_round", round=2) == ""
    assert "The next round is the last." in room.get(member, "room_between").text
    assert (room.view.rules.max_rounds, room.table.rules.max_rounds) == (2, 100)


def test_a_match_with_absent_seats_is_archived_shown_and_uploaded(scene, owner, member, outsider, default_club):
    room = scene(owner, member, bots=[Profile(8)], rules=Rules(nertz_size=6, flip=1), head_starts=[None, 5])
    sitting = Sitting(room.table, {owner: 8, member: 8})
    sitting.do(partial(decide.host_command, user=owner.pk, command=p.Start()))
    sitting.play(until=lambda state: state.results)
    sitting.archive()
    sitting.sit(outsider, 8)
    sitting.do(partial(decide.sit_out, user=member.pk, out=True))
    sitting.do(partial(decide.host_command, user=owner.pk, command=p.SetLastRound(2)))
    match = sitting.play().archive()

    data = room.get(owner, "record").content
    record, result = read_record(data), outcome(read_record(data))
    assert [round["nertz_sizes"] for round in json.loads(data)["rounds"][:2]] == [[6, 5, 6, None], [6, None, 6, 6]]
    with club_scope(default_club):
        assert result["totals"] == [seat.total for seat in match.seats.all()]
        assert result["winner"] == match.verdict().winner == sitting.view.winner
        first_two = OwnRound.objects.filter(round__number__lte=2)
        expected = {(owner.pk, 1), (owner.pk, 2), (member.pk, 1), (outsider.pk, 2)}
        assert set(first_two.values_list("participant__user", "round__number")) == expected
    assert len(measure(record, [()] * len(record.rounds))) == 4 and level_for(outsider) >= 1

    page = room.get(member, "match").text
    assert "Head start: 5 cards" in page and "Not playing" in page
    for route in ("replay", "review"):
        assert [room.get(member, route, number).context["seat"] for number in (1, 2)] == [1, 0]
    assert "if you played it" in room.post(member, "practise_deal", 2)
    assert room.post(member, "practise_deal", 1) == ""

    with club_scope(default_club):
        room.sync()
        following = logs.look(next_match.play_again(room.table, owner))
    assert {seat.name: seat.nertz_size for seat in following.seats if seat.nertz_size} == {str(member): 5}
    assert following.rules.max_rounds == 100

    client = room.client(owner)
    uploaded = client.post(default_club.url("upload"), {"record": SimpleUploadedFile("match.json", data)}, follow=True)
    assert "Not playing" in uploaded.text
    for route in ("replay", "review"):
        assert client.get(default_club.url(route, uploaded.context["sheet"].key, 1), {"seat": 3}).context["seat"] == 0
