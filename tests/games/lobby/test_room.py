from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from accounts.blocks import block
from accounts.models import User
from games.bots.profile import Profile
from games.engine.rules import Rules
from games.live import decide, entries
from games.services import logs, tables


def test_a_newcomer_is_offered_a_seat_and_only_the_host_the_controls(scene, owner, outsider):
    room = scene(owner, bots=[Profile()])
    newcomer, host = room.get(None, "room").text, room.get(owner, "room").text
    assert "data-may-sit" in newcomer and "data-may-sit" not in host
    for control in ("Start", "Add a bot", "Remove Pip the Panda", "Change Pip the Panda", "Rules and seats"):
        assert control in host and control not in newcomer
    assert room.get(outsider, "room_rules").status_code == room.get(outsider, "room_bot", 1).status_code == 403


def test_the_page_shows_the_link_the_code_and_a_qr_code(scene, owner):
    room = scene(owner)
    page = room.get(owner, "table").text
    assert f"http://testserver{room.table.room.url}" in page
    assert room.table.room.spaced_code in page
    assert room.client(None).get(f"{room.table.room.url}qr.svg")["Content-Type"] == "image/svg+xml"


def test_the_host_arranges_bots_and_rules(scene, owner):
    room = scene(owner)
    assert "needs two players" in room.post(owner, "table_start")
    assert not room.post(owner, "table_add_bot")
    assert not room.post(owner, "table_set_bot", 1, occupant=room.names[1], level=9, style="racer")
    assert not room.post(owner, "table_add_bot")
    assert room.names == ["Olive", "Pip the Fox", "Mo the Fox"]
    assert "not enough seats" in room.post(owner, "table_rules", seats=2)
    assert "from 10 to 500" in room.post(owner, "table_rules", seats=2, target=5)
    assert not room.post(owner, "table_remove", 1, occupant="Pip the Fox")
    assert not room.post(owner, "table_rules", seats=2, preset="Sprint", flip=1)
    assert (room.view.size, room.view.rules) == (2, Rules(target=50, flip=1))
    assert 'value="50"' in room.get(owner, "room_rules").text
    assert 'value="racer" selected' in room.get(owner, "room_bot", 1).text
    assert not room.post(owner, "table_start")


@pytest.mark.parametrize(
    "route", ["table_start", "table_add_bot", "table_rules", "table_public", "table_set_bot", "table_remove"]
)
def test_nobody_else_commands_and_no_other_kind_of_table_is_hosted(scene, owner, outsider, route):
    args = [2] if route in ("table_set_bot", "table_remove") else []
    data = {"seats": 8, "public": "True", "level": 1, "occupant": "Pip the Panda"}
    casual, ladder = (scene(owner, outsider, bots=[Profile()], kind=kind) for kind in ("casual", "ladder"))
    assert "Only the table’s host" in casual.post(outsider, route, *args, **data)
    assert casual.post(None, route, *args, **data)
    assert "can’t do that at this kind" in ladder.post(owner, route, *args, **data)
    assert ladder.get(owner, "room").status_code == 404
    assert User.objects.count() == 2 and not casual.table.public


def test_a_removal_that_was_meant_for_somebody_who_has_left_hits_nobody(scene, owner, outsider, guest):
    room = scene(owner, outsider, guest)
    room.submit(decide.leave, user=outsider.pk)
    assert "That seat has changed" in room.post(owner, "table_remove", 1, occupant="Otto")
    assert room.names == ["Olive", "Gus"]


def test_a_removed_player_can_only_watch(scene, owner, outsider):
    room = scene(owner, outsider)
    room.post(owner, "table_remove", 1, occupant="Otto")
    assert "data-may-sit" not in room.get(outsider, "room").text
    assert "You were removed" in room.post(outsider, "sit")
    assert "only watch" in room.post(outsider, "chat_say", phrase="hello")


def test_hosting_passes_on(scene, owner, outsider):
    room = scene(owner, outsider)
    room.client(owner).post(room.url("table_leave"))
    assert not room.post(outsider, "table_public", public="True")
    assert (room.table.host_id, room.table.public) == (outsider.pk, True)


def test_of_two_who_take_the_last_seat_at_once_one_gets_it(scene, owner, outsider, guest):
    room = scene(owner, size=2)
    sittings = [partial(decide.sit, person=tables.person_of(user)) for user in (outsider, guest)]
    with ThreadPoolExecutor() as pool:
        refusals = list(pool.map(partial(logs.submit, room.table), sittings))
    assert sorted(map(str, refusals)) == ["None", "table_full"]
    assert "Every seat at this table is taken" in room.post(outsider if refusals[0] else guest, "sit")


def test_a_refused_name_is_answered_in_place_and_a_good_one_gets_the_seat(scene, owner):
    room = scene(owner)
    assert "already called olive" in room.post(None, "sit", name="olive")
    response = room.client(None).post(room.url("sit"), {"name": " Nana "}, headers={"HX-Request": "true"})
    assert response["HX-Redirect"] == room.table.url
    assert room.names == ["Olive", "Nana"]


def test_a_visitor_who_became_a_guest_but_got_no_seat_gets_the_page_anew(scene, owner):
    room = scene(owner, bots=[Profile()], size=2)
    response = room.client(None).post(room.url("sit"), headers={"HX-Request": "true"})
    assert response["HX-Refresh"] == "true"
    assert "Every seat at this table is taken" in room.get(None, "table").text


def test_a_block_keeps_a_player_from_the_blockers_table_only(scene, owner, outsider, guest):
    block(owner, outsider)
    assert "can’t join this table" in scene(owner).post(outsider, "sit")
    assert not scene(guest, owner).post(outsider, "sit")


def test_a_late_arrival_can_think_better_of_it(scene, owner, outsider):
    room = scene(owner, bots=[Profile()])
    room.connect(owner)
    room.deal()
    room.post(outsider, "sit")
    assert "/leave/" in room.get(outsider, "room_way_in").text
    room.post(outsider, "table_leave")
    assert "Play next round" in room.get(outsider, "room_way_in").text


def test_a_late_arrival_takes_a_bots_seat_at_the_next_round(scene, owner, outsider, guest):
    room = scene(owner, bots=[Profile()], size=None)
    room.connect(owner)
    room.deal()
    assert not room.get(owner, "room").text.strip()
    assert "Play next round" in room.get(outsider, "room_way_in").text
    assert not room.post(outsider, "sit")
    assert "You play next round" in room.get(outsider, "room_way_in").text
    assert "Play next round" not in room.get(guest, "room_way_in").text
    room.deal()
    assert room.names == ["Olive", "Otto"]


def test_nobody_is_promised_a_next_round_in_the_last_one(scene, owner, outsider):
    room = scene(owner, bots=[Profile()], rules=Rules(max_rounds=1))
    room.connect(owner)
    room.deal()
    assert "next round" not in room.get(outsider, "room_way_in").text
    assert "last round" in room.post(outsider, "sit")


def test_the_host_changes_a_bot_between_rounds(scene, owner):
    room = scene(owner, bots=[Profile()])
    room.connect(owner)
    room.deal()
    assert "too late" in room.post(owner, "table_set_bot", 1, occupant="Pip the Panda", level=1)
    room.submit(lambda table, at: entries.Stalled(at))
    assert "Change Pip the Panda" in room.get(owner, "room_between").text
    assert not room.post(owner, "table_set_bot", 1, occupant="Pip the Panda", level=1)
    assert room.names == ["Olive", "Pip the Snail"]
