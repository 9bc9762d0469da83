"""A club's standings, from matches that are really played."""

from datetime import UTC, datetime, timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts import merging
from accounts.models import User
from accounts.services import delete_account
from accounts.signals import collect_data
from clubs.models import Sanction
from clubs.scope import all_clubs, club_scope
from games.engine.rules import Rules
from games.models.standings import MatchPoints, PointsTotal
from games.services import finishing, runtime
from games.services.standings import keeping
from games.views import leaderboard
from pads.services import keeping as pad_keeping
from pads.services import saving
from tests.games.matches import QUICK, stored_match
from tests.games.sitting import Sitting
from tests.games.tables import table_for
from tests.pads.steps import counted, pad_with, saved_pad


@pytest.fixture(autouse=True)
def archived_on_request(monkeypatch):
    """The archive's own thread cannot see a test's transaction."""
    monkeypatch.setattr(runtime, "_report_marked", lambda table_id: None)


@pytest.fixture
def people(club, enrol):
    return [enrol(User.objects.create_user(name), club) for name in ("Ann", "Ben", "Cleo", "Dev")]


@pytest.fixture
def board(client):
    def board(club, browser=client, **query):
        rows = browser.get(club.url("board", "standings"), query).context["rows"]
        return [(rank, str(total.user), total.points) for total, rank in rows]

    return board


def win(club, winner, loser, **options):
    return stored_match(club, [winner, loser], levels=[10, 1], **options)


def on_the_pad(club, *in_order):
    """The quickest way to a finished match with these places."""
    counts = [(30 - 5 * place, place) for place in range(len(in_order))]
    pad = pad_with(club, in_order[0], counts, names=list(map(str, in_order)), rules=Rules(target=25))
    with club_scope(club):
        saving.save_to_history(pad, in_order[0], dict(enumerate(in_order)))
    return pad


def everything():
    with all_clubs():
        points = MatchPoints.objects.values_list("club", "match", "user", "day", "month", "points")
        return set(points), set(PointsTotal.objects.values_list("club", "user", "period", "tenths", "matches"))


def test_three_members_of_a_new_club_finish_a_match_and_are_on_its_leaderboard(
    club, owner, member, guest, enrol, client_for
):
    browser = client_for(enrol(guest, club))
    assert "Nobody yet" in browser.get(club.url("leaderboard")).text
    table = table_for(club, owner, member, guest, rules=QUICK, auto_start=True, seed="1")
    match = Sitting(table, {owner: 10, member: 5, guest: 1}).play().archive()
    with club_scope(club):
        places = {str(one.user): one.seat.place for one in match.participants.all()}
    assert sorted(places.values()) == [1, 2, 3]

    page = browser.get(club.url("leaderboard"))
    assert {str(total.user): (rank, total.points) for total, rank in page.context["rows"]} == {
        name: (place, 10 - 3 * place) for name, place in places.items()
    }
    assert "Nobody yet" not in page.text and "Each opponent is worth at most 2 matches per day" in page.text
    assert browser.get(club.url("home")).context["rows"] == page.context["rows"]


def test_the_ratings_come_first_once_there_are_any_and_a_void_takes_the_points_back(club, people, client, board):
    match = win(club, *people[:2], kind="ranked")
    assert client.get(club.url("leaderboard")).context["kind"] == "rating"
    assert board(club) == [(1, "Ann", 7), (2, "Ben", 1)]
    with club_scope(club):
        finishing.void(match)
    assert everything() == (set(), set())
    assert client.get(club.url("leaderboard")).context["kind"] == "standings"


def test_the_default_club_counts_only_what_anybody_may_see(default_club, people, board):
    ann, ben, cleo, dev = people
    win(default_club, ann, ben, public=False)
    saved_pad(default_club, ann, ben)
    stored_match(default_club, [ann], bots=[1])
    assert everything() == (set(), set())
    win(default_club, cleo, dev, public=True)
    win(default_club, cleo, ann, kind="ranked", public=False)
    assert board(default_club) == [(1, "Cleo", 14), (2, "Ann", 1), (2, "Dev", 1)]


def test_a_leader_who_leaves_is_last_and_an_abandoned_match_counts_for_nobody(club, people, board):
    ann, ben, cleo, dev = people
    for leavers, levels in [([ann], {ann: 10, ben: 1}), ([cleo, dev], {cleo: 10, dev: 1})]:
        sitting = Sitting(table_for(club, *levels, rules=Rules(nertz_size=5, max_rounds=2), auto_start=True), levels)
        sitting.play(until=lambda state: state.results and state.stage == "playing")
        for leaver in leavers:
            sitting.leave(leaver)
        assert sitting.play().archive().finished_at
    assert board(club) == [(1, "Ben", 7), (2, "Ann", 1)]


def test_playing_one_friend_all_night_does_not_top_it(club, people, owner, member, board):
    ann, ben, cleo, dev = people
    for _ in range(8):
        on_the_pad(club, owner, member)
    for order in [(ann, ben, cleo, dev), (ben, ann, dev, cleo), (ann, cleo, dev, ben)]:
        on_the_pad(club, *order)
    assert board(club)[:3] == [(1, "Ann", 19), (2, "Olive", 14), (3, "Ben", 13)]


def test_months_go_by_the_clubs_clock_and_each_day_has_its_own_limit(club, people, board, client):
    club.time_zone = "America/Chicago"
    club.save()
    for days in range(3):
        win(club, *people[:2], when=datetime(2025, 3, 1, 3, tzinfo=UTC) - timedelta(days=days))
    win(club, people[1], people[0], when=datetime(2025, 3, 1, 7, tzinfo=UTC))
    assert board(club, of="2025-02") == [(1, "Ann", 21), (2, "Ben", 3)]
    assert board(club, of="2025-03") == [(1, "Ben", 7), (2, "Ann", 1)]
    assert board(club) == board(club, of="all") == [(1, "Ann", 22), (2, "Ben", 10)]
    assert board(club, of="2025-04") == []
    for nonsense in ("2025-01", "2025-13", "9999-01", "\0"):
        assert client.get(club.url("board", "standings"), {"of": nonsense}).status_code == 404


def test_it_follows_a_pads_corrections(club, people, board):
    ann, ben, cleo, _ = people
    pad = saved_pad(club, ann, ben)
    assert board(club) == [(1, "Ann", 7), (2, "Ben", 1)]
    with club_scope(club):
        pad_keeping.enter_round(pad, ann, 1, counted(1, [(14, 2), (30, 0), (6, 5)]))
        assert board(club) == [(1, "Ben", 7), (2, "Ann", 1)]
        saving.save_to_history(pad, ann, {0: ann, 2: cleo})
        assert board(club) == [(1, "Ann", 7), (2, "Cleo", 1)]
        saving.take_off(pad, cleo)
    assert everything() == (set(), set())


def test_a_merged_guest_brings_their_points_under_the_accounts_daily_limit(club, people, guest, enrol, board):
    ann, ben = people[:2]
    enrol(guest, club)
    win(club, guest, ben)
    on_the_pad(club, guest, ben)
    on_the_pad(club, ann, ben)
    assert board(club) == [(1, "Gus", 14), (2, "Ann", 7), (3, "Ben", 3)]
    merging.merge(guest, ann)
    assert board(club) == [(1, "Ann", 14), (2, "Ben", 2)]


def test_the_banned_are_hidden_and_the_deleted_go_while_the_others_keep_their_points(club, people, board):
    ann, ben, cleo, dev = people
    on_the_pad(club, *people)
    with club_scope(club):
        ban = Sanction.objects.create(club=club, user=ann, kind="ban")
        assert board(club) == [(1, "Ben", 5), (2, "Cleo", 3), (3, "Dev", 1)]
        ban.delete()
    sections = {name: rows for _, data in collect_data.send(User, user=ben) for name, rows in data.items()}
    assert {"club": club.name, "period": "all", "points": 5, "matches": 1} in sections["standings"]
    win(club, cleo, ben)
    delete_account(ben)
    on_the_pad(club, dev, cleo)
    assert [name for _, name, _ in board(club)] == ["Cleo", "Dev", "Ann"]


def test_later_pages_and_searches_keep_the_ranks_and_show_your_own_row(club, people, board, client_for, monkeypatch):
    monkeypatch.setattr(leaderboard, "PAGE_SIZE", 2)
    ann, ben, cleo, dev = people
    on_the_pad(club, ann, ben)
    on_the_pad(club, cleo, dev)
    on_the_pad(club, ann, cleo)
    assert board(club, page=2) == [(3, "Ben", 1), (3, "Dev", 1)]
    assert board(club, client_for(dev)) == [(1, "Ann", 14), (2, "Cleo", 8), (3, "Dev", 1)]
    assert board(club, q="cle") == [(2, "Cleo", 8)]


def test_the_page_reads_no_match_and_takes_as_many_queries_for_more_players(club, people, client):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            client.get(club.url("leaderboard"))
        return [query["sql"] for query in captured]

    on_the_pad(club, *people[:2])
    few = queries()
    on_the_pad(club, *people)
    assert len(queries()) == len(few)
    assert not any("games_match" in sql or "games_participant" in sql for sql in few)


def test_the_migration_and_a_rebuild_give_what_playing_gave(club, default_club, people):
    ann, ben, cleo, dev = people
    for _ in range(3):
        on_the_pad(club, ann, ben)
    win(club, cleo, dev, when=timezone.now() - timedelta(days=40))
    win(default_club, ann, ben, public=False)
    win(default_club, ann, cleo, kind="ranked", public=False)
    delete_account(dev)
    played = everything()

    def migrate():
        import_module("games.migrations.0014_standings_of_stored_matches").count_stored_matches(apps, None)

    def rebuild():
        for each in (club, default_club):
            with club_scope(each):
                keeping.rebuild(each)

    for work_out in (migrate, rebuild):
        with all_clubs():
            MatchPoints.objects.all().delete()
            PointsTotal.objects.all().delete()
            work_out()
        assert everything() == played
