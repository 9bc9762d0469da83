import pytest

from games.services import codes


def answer(client, typed):
    response = client.post("/join/", {"code": typed}, follow=True)
    return response.redirect_chain[-1][0] if response.redirect_chain else response.context["problem"]


@pytest.mark.parametrize(
    "typing",
    [
        lambda table: table.room.code,
        lambda table: f" {table.room.code[:3].lower()}\u00a0- {table.room.code[3:]}\n",
        lambda table: f"Play Nertz with me! https://nertz.example{table.url}?from=chat",
        lambda table: f"https://nertz.example{table.room.url}.",
        lambda table: table.url.upper().rstrip("/"),
    ],
)
def test_a_code_or_a_link_works_as_people_type_it(scene, client, club, owner, typing):
    table = scene(owner, club=club).table
    assert answer(client, typing(table)) == table.url


def test_a_private_clubs_code_and_link_tell_an_outsider_nothing(scene, private_club, owner, member, outsider):
    room = scene(owner, club=private_club)
    assert answer(room.client(member), room.table.room.code) == room.table.url
    for client in (room.client(outsider), room.client(None)):
        assert answer(client, room.table.room.code) == answer(client, "AAAAAA") == codes.UNKNOWN
        assert answer(client, room.table.url) == answer(client, "/t/aaaaaaaaaaaa/")


def test_two_rooms_never_share_a_code(scene, owner, monkeypatch):
    monkeypatch.setattr(codes, "new_code", iter(["CCCCCC", "CCCCCC", "DDDDDD"]).__next__)
    assert [scene(owner).table.room.code for _ in range(2)] == ["CCCCCC", "DDDDDD"]


def test_only_wrong_codes_are_limited_and_a_link_still_works(scene, client, owner, monkeypatch):
    monkeypatch.setattr(codes, "WRONG_CODES_IN_TEN_MINUTES", 2)
    table = scene(owner).table
    assert {answer(client, table.room.code) for _ in range(3)} == {table.url}
    assert {answer(client, "AAAAAA") for _ in range(2)} == {codes.UNKNOWN}
    assert "Too many wrong codes" in answer(client, table.room.code)
    assert answer(client, table.url) == table.url


def test_a_refused_code_stays_in_the_box(client, default_club):
    page = client.post("/join/", {"code": "KM4"}).text
    assert "A code has 6" in page and 'value="KM4"' in page
