"""Who gets the shared screen, and who gets the room's code and tally on it."""

import pytest

from clubs.scope import club_scope
from games.live import decide
from games.services.rooms import managing


@pytest.fixture
def table(scene, guest, outsider):
    return scene(guest, outsider)


def tune_in(television, table):
    return television.post(table.table.club.url("screen_code"), {"code": table.table.room.code.lower()}, follow=True)


def test_a_television_gets_there_by_the_code_and_takes_no_seat(table, guest):
    room = table.table.room
    assert room.spaced_code in table.get(guest, "screen_dialog").text
    page = tune_in(table.client(None), table)
    assert page.redirect_chain == [(f"{room.url}screen/", 302)] and f"ws/t/{table.table.id}/" in page.text
    assert room.spaced_code in table.get(None, "screen_room").text
    assert page.context["user"].is_anonymous and table.names == ["Gus", "Otto"]


def test_a_wrong_code_is_explained(client, default_club):
    assert 'role="alert"' in client.post(default_club.url("screen_code"), {"code": "CCCCCC"}).text


def test_the_tables_address_gives_the_screen_without_the_code(table):
    room = table.table.room
    for route in ("table_screen", "screen_room", "screen_dialog"):
        page = table.get(None, route)
        assert page.status_code == 200 and room.key not in page.text and room.spaced_code not in page.text


def test_a_television_does_not_learn_a_replaced_link(table, guest):
    tune_in(table.client(None), table)
    with club_scope(table.table.club):
        managing.replace_link(table.table, guest)
    assert not table.get(None, "screen_room").text.strip()


def test_only_those_who_are_let_in_follow_to_the_next_match(table, guest, administrator):
    tune_in(table.client(None), table)
    table.deal()
    table.submit(decide.close, ending="closed")
    table.post(guest, "rematch")
    assert table.get(None, "screen_room")["HX-Redirect"] == f"{table.table.room.url}screen/"
    assert "HX-Redirect" not in table.get(administrator, "screen_room")
