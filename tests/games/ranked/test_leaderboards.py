from datetime import UTC, datetime, timedelta
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import User
from accounts.services import delete_account
from clubs.models import Sanction
from clubs.scope import club_scope
from games.models.ranked import Board
from games.services.ranked import standings
from games.tasks.ranked import retire_inactive_players
from games.views import leaderboard
from tests.games.ranked.results import finish

pytestmark = pytest.mark.usefixtures("in_club")


def rows(client, kind="rating", **query):
    found = client.get(f"/leaderboard/{kind}/", query).context.get("rows") or []
    return [(rank, str(standing.user), standing.value) for standing, rank in found]


def names(client, kind="rating", **query):
    return [name for _, name, _ in rows(client, kind, **query)]


def five_matches(club, totals, **facts):
    for _ in range(5):
        finish(club, totals, **facts)


@pytest.mark.parametrize("kind", Board.Kind.values)
def test_a_visitor_sees_every_board_empty_and_then_after_one_match(in_club, people, client, kind):
    assert "Nobody yet" in client.get(f"/leaderboard/{kind}/").text
    finish(in_club, {people[0]: 9, people[1]: 1})
    assert rows(client, kind)[0][:2] == (None, "Ann")
    assert "Provisional" in client.get(f"/leaderboard/{kind}/").text


def test_ties_share_a_rank_and_newer_players_come_below(in_club, people, client):
    ann, ben, cleo, dev, eve, _ = people
    five_matches(in_club, {ann: 20, ben: 10, cleo: 10, dev: 3})
    finish(in_club, {eve: 40, dev: 1})
    assert rows(client, "round") == [(1, "Ann", 20), (2, "Ben", 10), (2, "Cleo", 10), (4, "Dev", 3), (None, "Eve", 40)]
    assert rows(client, "season")[:3] == [(1, "Ann", 30), (2, "Ben", 15), (2, "Cleo", 15)]
    assert rows(client, "wins")[:2] == [(1, "Ann", 5), (2, "Ben", 0)]
    assert [rank for rank, _, _ in rows(client)] == [1, 2, 2, 4, None]


def test_the_fastest_call_is_first_and_a_round_that_a_bot_played_in_is_no_record(in_club, people, client):
    ann, ben = people[:2]
    five_matches(in_club, {ann: 9, ben: 1}, call_ms=61_240)
    finish(in_club, {ben: 9, ann: 1}, call_ms=48_000)
    finish(in_club, {ann: 30, ben: 1}, call_ms=20_000, by_bot=[0])
    assert rows(client, "fastest") == [(1, "Ben", 480), (2, "Ann", 612)]
    assert "61.2 s" in client.get("/leaderboard/fastest/").text
    assert rows(client, "round") == [(1, "Ann", 9), (1, "Ben", 9)]


def test_records_under_other_rules_have_a_board_of_their_own(in_club, people, client):
    ann, ben = people[:2]
    finish(in_club, {ann: 9, ben: 1})
    finish(in_club, {ben: 9, ann: 1}, call_ms=9000, rules={"nertz_size": 5})
    assert names(client, "fastest") == ["Ann"]
    assert names(client, "fastest", of='{"nertz_size": 5}') == ["Ben"]
    assert "5 cards in the nertz pile" in client.get("/leaderboard/fastest/").text


def test_a_past_season_is_kept_and_ends_by_the_clubs_clock(in_club, people, client):
    ann, ben = people[:2]
    in_club.time_zone = "America/Chicago"
    in_club.save()
    five_matches(in_club, {ann: 9, ben: 1}, when=datetime(2024, 4, 1, 3, tzinfo=UTC))
    assert names(client) == names(client, "season") == []
    finish(in_club, {ben: 9, ann: 1})
    assert rows(client, "season") == [(1, "Ben", 2), (2, "Ann", 0)]
    assert rows(client, "season", of="2024-03") == [(1, "Ann", 10), (2, "Ben", 0)]
    assert "March 2024" in client.get("/leaderboard/season/").text


def test_ninety_days_without_a_match_take_a_player_off_until_their_next(in_club, people, client, monkeypatch):
    ann, ben, cleo = people[:3]
    five_matches(in_club, {ann: 9, ben: 1}, when=timezone.now() - timedelta(days=89))
    finish(in_club, {ben: 1, cleo: 1})
    retire_inactive_players()
    assert names(client) == ["Ann", "Ben", "Cleo"]
    later = timezone.now() + timedelta(days=2)
    monkeypatch.setattr(standings.timezone, "now", lambda: later)
    retire_inactive_players()
    assert [row[:2] for row in rows(client)] == [(1, "Ben"), (None, "Cleo")]
    finish(in_club, {ann: 9, ben: 1})
    assert rows(client)[0][:2] == (1, "Ann")


@pytest.mark.parametrize("kind", ["rating", "season", "wins", "round"])
def test_banned_and_deleted_players_leave_the_boards_and_the_rest_move_up(in_club, people, client, kind):
    ann, ben, cleo = people[:3]
    five_matches(in_club, {ann: 9, ben: 5, cleo: 1})
    delete_account(ben)
    ban = Sanction.objects.create(club=in_club, user=ann, kind="ban", reason="Cheating")
    assert [row[:2] for row in rows(client, kind)] == [(1, "Cleo")]
    assert names(client, kind, q="ann") == []
    ban.delete()
    assert [row[:2] for row in rows(client, kind)] == [(1, "Ann"), (2, "Cleo")]


def test_the_pages_agree_with_a_plain_sort_across_ties_and_bans(in_club, client, monkeypatch):
    monkeypatch.setattr(leaderboard, "PAGE_SIZE", 3)
    monkeypatch.setattr(standings, "SETTLED_AFTER", 0)
    monkeypatch.setattr("games.models.ranked.SETTLED_AFTER", 0)
    chance = Random(0)
    best = {User.objects.create_user(f"Player {chr(0x4E00 + n)}"): chance.randint(0, 5) for n in range(20)}
    for start in range(0, 20, 4):
        finish(in_club, dict(list(best.items())[start : start + 4]))
    for user in chance.sample(list(best), 5):
        Sanction.objects.create(club=in_club, user=user, kind="ban", reason="Cheating")
        del best[user]
    ordered = sorted(best.items(), key=lambda item: -item[1])
    expected = [(1 + sum(other > own for other in best.values()), str(user), own) for user, own in ordered]
    assert [row for page in range(1, 6) for row in rows(client, "round", page=page)] == expected


def test_your_own_row_is_on_every_page_and_in_every_search(in_club, people, client_for, monkeypatch):
    monkeypatch.setattr(leaderboard, "PAGE_SIZE", 1)
    five_matches(in_club, dict(zip(people, [9, 7, 5, 3], strict=False)))
    client = client_for(people[1])
    assert [names(client, page=page) for page in (1, 2, 99)] == [["Ann", "Ben"], ["Ben"], ["Ben", "Dev"]]
    assert rows(client, "round", q="  CLÉ ") == [(2, "Ben", 7), (3, "Cleo", 5)]


@pytest.mark.parametrize("search", ["%", "_", "\0x", "<marquee>", "x" * 5000])
def test_an_odd_search_finds_nobody(in_club, people, client, search):
    finish(in_club, {people[0]: 9, people[1]: 1})
    page = client.get("/leaderboard/", {"q": search}).text
    assert "Nobody on this board" in page and "<marquee>" not in page


def test_unknown_boards_and_private_clubs_are_not_found(private_club, member, owner, client):
    with club_scope(private_club):
        finish(private_club, {member: 9, owner: 1})
    assert names(client) == []
    for path in ("/leaderboard/luck/", "/leaderboard/season/?of=1999-99", private_club.url("leaderboard")):
        assert client.get(path).status_code == 404


def test_a_page_makes_as_many_queries_for_many_rows_as_for_two(in_club, people, client_for, django_assert_num_queries):
    client = client_for(people[0])
    finish(in_club, {people[0]: 9, people[1]: 1})
    with CaptureQueriesContext(connection) as few:
        client.get("/leaderboard/")
    count = len(few)
    five_matches(in_club, dict(zip(people[2:], [9, 7, 5, 3], strict=True)))
    with django_assert_num_queries(count):
        client.get("/leaderboard/")
