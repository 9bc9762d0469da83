import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.blocks import block
from clubs.models import AuditEntry
from clubs.scope import all_clubs
from games.bots.profile import Profile
from games.engine.rules import PRESETS, Rules
from games.live import decide
from games.models import Table
from games.services import quick_join
from games.services.casual import PUBLIC_TABLES_A_HOST

NEW = {"public": "True", "seats": 4, "bots": 0, "level": 3, "preset": "Classic"}


def offers(client, url="/lobby/"):
    return {row["table"].id: row["offer"] for row in client.get(url).context if "offer" in row}


def table_at(response):
    with all_clubs():
        return Table.objects.get(id=response.url.split("/")[-2])


def test_a_visitor_sees_the_public_tables_and_what_each_offers(scene, client, club, owner, outsider):
    waiting, full = scene(owner, public=True), scene(owner, outsider, public=True, size=2)
    with_bot, ranked = scene(owner, bots=[Profile()], public=True), scene(owner, outsider, kind="ranked")
    hidden = [scene(owner, bots=[Profile()], kind=kind, public=True) for kind in ("ladder", "lesson", "challenge")]
    for running in (with_bot, ranked, *hidden):
        running.deal()
    scene(owner)
    scene(owner, club=club, public=True)
    scene(owner, outsider, kind="ranked")
    scene(owner, public=True).submit(decide.close, ending="closed")
    expected = [(waiting, "sit"), (full, "watch"), (with_bot, "next_round"), (ranked, "watch")]
    assert list(offers(client).items()) == [(room.table.id, offer) for room, offer in expected]
    assert "3 free seats" in client.get("/lobby/").text


def test_a_seat_is_offered_exactly_to_those_who_get_it(scene, owner, outsider, guest, member):
    room = scene(owner, guest, public=True)
    block(owner, outsider)
    room.post(owner, "table_remove", 1, occupant="Gus")
    for user, offer in [(outsider, None), (guest, "watch"), (member, "sit")]:
        assert offers(room.client(user)).get(room.table.id) == offer
        assert bool(room.post(user, "sit")) == (offer != "sit")
    assert offers(room.client(member)) == {room.table.id: "return"}


def test_many_tables_are_paged_and_take_no_more_queries(scene, client, owner, outsider, django_assert_num_queries):
    scene(owner, public=True)
    client.force_login(outsider)
    with CaptureQueriesContext(connection) as few:
        offers(client)
    expected = len(few)
    for _ in range(21):
        scene(owner, bots=[Profile()], public=True)
    with django_assert_num_queries(expected):
        assert len(offers(client)) == 20
    assert len(offers(client, "/lobby/?page=2")) == 2


def test_quick_join_takes_the_open_table_with_most_people(scene, client, owner, outsider, guest, member):
    scene(owner, bots=[Profile()] * 2, public=True)
    scene(owner, outsider, member, public=True, size=3)
    scene(owner, outsider, member)
    best = scene(owner, outsider, public=True)
    client.force_login(guest)
    assert client.post("/lobby/quick/").url == best.table.url
    best.sync()
    assert client.post("/lobby/quick/").url == best.table.url
    assert best.names == ["Olive", "Otto", "Gus"]


@pytest.mark.parametrize("obstacle", ["blocks", "is blocked", "was removed", "nobody is there"])
def test_quick_join_opens_a_table_when_none_suits(scene, client, owner, outsider, guest, monkeypatch, obstacle):
    room = scene(owner, outsider, public=True)
    if "block" in obstacle:
        block(*((guest, outsider) if obstacle == "blocks" else (outsider, guest)))
    elif obstacle == "was removed":
        room.post(guest, "sit")
        room.post(owner, "table_remove", 2, occupant="Gus")
    else:
        monkeypatch.setattr(quick_join, "ARRIVING", timedelta())
    client.force_login(guest)
    table = table_at(client.post("/lobby/quick/"))
    assert table != room.table and table.public and table.host == guest


def test_creating_a_table_remembers_the_choice(client, default_club):
    chosen = NEW | {"public": "False", "seats": 6, "bots": 2, "level": 7, "preset": "Relaxed", "target": 30}
    table = table_at(client.post("/lobby/new/", chosen))
    assert (table.public, table.size) == (False, 6)
    assert table.rules == Rules(flip=1, call="auto", handicap=True, target=30)
    with all_clubs():
        assert [seat.level for seat in table.seats.all()] == [None, 7, 7]
    form = client.get("/lobby/new/").context["form"]
    again = table_at(client.post("/lobby/new/", {field.name: field.value() for field in form} | {"preset": ""}))
    assert (again.public, again.size, again.rules, form["bots"].value()) == (False, 6, table.rules, 2)


def test_a_refused_table_keeps_what_was_typed(client, default_club):
    page = client.post("/lobby/new/", NEW | {"bots": 4, "target": 777}).text
    assert "3 bots at most" in page and "from 10 to 500" in page and 'value="777"' in page


def test_one_host_cannot_fill_the_lobby(scene, client, owner):
    client.force_login(owner)
    for _ in range(PUBLIC_TABLES_A_HOST):
        assert client.post("/lobby/new/", NEW).status_code == 302
    assert "Leave one first" in client.post("/lobby/new/", NEW).text
    assert "Leave one first" in scene(owner).post(owner, "table_public", public="True")


def test_an_outsider_looks_at_a_listed_clubs_lobby_but_opens_no_table(scene, client, club, owner, outsider):
    room = scene(owner, club=club, public=True)
    client.force_login(outsider)
    page = client.get(club.url("lobby")).text
    assert room.table.url in page and "Quick join" not in page and room.url("sit") not in page
    client.post(club.url("quick_join"))
    client.post(club.url("new_table"), NEW)
    with all_clubs():
        assert Table.objects.count() == 1 and room.names == ["Olive"]


def test_only_the_owner_sets_the_clubs_rules_and_new_tables_start_from_them(client_for, club, owner, moderator):
    chosen = {"default-preset": "Twelve", "ranked-preset": "Classic", "ranked-target": 75}
    assert client_for(moderator).post(club.url("club_rules"), chosen).status_code == 403
    assert "from 10 to 500" in client_for(owner).post(club.url("club_rules"), chosen | {"ranked-target": 1}).text
    client_for(owner).post(club.url("club_rules"), chosen)
    club.refresh_from_db()
    assert (club.default_rules, club.ranked_rules) == ({"nertz_size": 12}, {"target": 75})
    assert client_for(moderator).get(club.url("new_table")).context["form"]["preset"].value() == "Twelve"
    with all_clubs():
        assert AuditEntry.objects.filter(actor=owner).count() == 2


def test_every_preset_is_offered_with_its_purpose_and_its_length(client, db):
    page = client.get("/lobby/new/").text
    for name in PRESETS:
        assert re.search(rf'<optgroup label="\w[^"]+">\s*<option value="{name}"[^>]*>{name} \(\d+ min\)<', page)
