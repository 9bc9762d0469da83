from functools import partial

import pytest
from django.contrib.messages import get_messages

from clubs.scope import all_clubs, club_scope
from games.engine.rules import PRESETS, Rules
from games.forms.rules import RulesForm
from games.live import decide
from games.models import Table
from games.services import archive, logs, runtime, tables
from tests.games.tables import table_for


def table_at(response):
    with all_clubs():
        return Table.objects.select_related("club").get(id=response.url.split("/")[-2])


def said(response):
    return " ".join(map(str, get_messages(response.wsgi_request)))


def test_play_now_seats_a_new_guest_with_three_bots(client, default_club):
    response = client.post("/play/")
    view = logs.look(table_at(response))
    assert [seat.user for seat in view.seats] == [int(client.session["_auth_user_id"]), None, None, None]
    assert len({seat.name for seat in view.seats}) == 4
    assert client.get(response.url).context["config"]["socket"] == f"/ws{response.url}"


def test_a_friend_takes_a_seat_by_the_link_and_the_one_too_many_is_told(client_for, default_club):
    opened = client_for(None).post("/play/friends/", {"seats": 2})
    friend = client_for(None)
    friend.post(f"{opened.url}sit/", {"name": " Uncle  Bo "})
    assert not said(friend.post(f"{opened.url}sit/"))
    assert "Every seat at this table is taken" in said(client_for(None).post(f"{opened.url}sit/"))
    assert [seat.name for seat in logs.look(table_at(opened)).seats][1:] == ["Uncle Bo"]


def test_looking_at_a_link_makes_no_guest(client_for, default_club, django_user_model):
    url = client_for(None).post("/play/friends/").url
    assert client_for(None).get(url).status_code == 200
    assert django_user_model.objects.count() == 1


def test_a_table_is_found_only_in_its_own_club(client_for, club, other_club, default_club, owner):
    table = table_at(client_for(owner).post(club.url("play_friends")))
    assert client_for(owner).get(table.url).status_code == 200
    for elsewhere in other_club, default_club:
        assert client_for(owner).get(elsewhere.url("table", table.id)).status_code == 404


def test_opening_tables_has_a_limit(client_for, guest, default_club, monkeypatch):
    monkeypatch.setattr(tables, "TABLES_IN_TEN_MINUTES", 1)
    client = client_for(guest)
    client.post("/play/")
    assert "Please wait" in said(client.post("/play/"))


def test_a_full_site_says_so(client_for, default_club, settings):
    settings.MAX_TABLES = 1
    client_for(None).post("/play/")
    assert "The site is full" in said(client_for(None).post("/play/"))


def test_everybody_who_asks_for_a_rematch_meets_at_one_new_table(client_for, club, owner, member, moderator):
    old = table_at(client_for(owner).post(club.url("play_friends"), {"seats": 3, "bots": 1, "preset": "twelve"}))
    rematch = club.url("rematch", old.id)
    client_for(member).post(club.url("sit", old.id))
    assert "finished" in said(client_for(owner).post(rematch))
    logs.submit(old, partial(decide.close, ending="closed"))
    archive.archive_table(old.id)
    assert "players" in said(client_for(moderator).post(rematch))
    first, second = (table_at(client_for(user).post(rematch)) for user in (member, owner))
    view = logs.look(first)
    assert (first, view.rules) == (second, PRESETS["Twelve"])
    assert [seat.user for seat in view.seats] == [owner.pk, member.pk, None]


def test_the_page_of_a_table_whose_log_was_lost_says_so(client_for, club, owner):
    with club_scope(club):
        table = table_for(club, owner, size=2)
    runtime.run(lambda hub: hub.store.unmark(table.id, 1, expire_ms=0))
    runtime.run(lambda hub: hub.store.marked())
    assert "doesn’t count against anybody" in client_for(owner).get(table.url).text


@pytest.mark.parametrize(
    ("data", "rules"),
    [
        ({}, Rules(flip=2)),
        ({"preset": " racing-demon "}, PRESETS["Racing Demon"]),
        ({"preset": "Sprint", "penalty": "0", "move_runs": "False"}, Rules(target=50, penalty=0, move_runs=False)),
    ],
)
def test_rules_are_a_preset_and_whatever_differs(data, rules):
    form = RulesForm(data, rules=Rules(flip=2))
    assert form.is_valid()
    assert form.rules == rules


def test_a_rule_out_of_range_is_named(client, default_club):
    assert "“Points to win” must be a whole number from 10 to 500" in said(client.post("/play/", {"target": 5}))
