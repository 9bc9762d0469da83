from datetime import UTC, date, datetime, timedelta
from unittest.mock import Mock
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from accounts.services import delete_account
from clubs.models import Sanction
from clubs.scope import all_clubs, club_scope
from games.models.challenges import Challenge, Entrant
from games.services.challenges import daily
from games.tasks.challenges import keep_deadlines, turn_over_dailies
from tests.games.challenges.attempts import is_closed, play
from tests.threads import at_once


@pytest.fixture
def set_clock(monkeypatch):
    def set_clock(moment):
        moment = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
        monkeypatch.setattr(timezone, "now", lambda: moment.astimezone(UTC))

    return set_clock


def today(club):
    with club_scope(club):
        return daily.today(club)


@pytest.mark.parametrize(
    ("zone", "day", "hours"),
    [
        ("Europe/Berlin", "2027-03-28", 23),
        ("Europe/Berlin", "2027-10-31", 25),
        ("America/Havana", "2027-03-14", 23),  # which has no midnight
        ("America/Havana", "2027-11-07", 25),  # which has two
        ("Australia/Lord_Howe", "2027-04-04", 24.5),
        ("Asia/Kathmandu", "2027-01-01", 24),
    ],
)
def test_a_day_runs_from_midnight_to_midnight_through_clock_changes(zone, day, hours):
    zone, day = ZoneInfo(zone), date.fromisoformat(day)
    start, end = daily.end_of(day - daily.DAY, zone), daily.end_of(day, zone)
    assert end - start == timedelta(hours=hours)
    moments = [start - timedelta(seconds=1), start, end - timedelta(seconds=1), end]
    assert [(moment.astimezone(zone).date() - day).days for moment in moments] == [-1, 0, 0, 1]


def test_it_turns_over_at_the_clubs_midnight_and_a_new_zone_leaves_no_gap(club, set_clock):
    club.time_zone = "Pacific/Auckland"
    set_clock("2027-06-01T23:59+12:00")
    first = today(club)
    assert first.day == date(2027, 6, 1) and today(club) == first
    club.time_zone = "America/Denver"
    set_clock("2027-06-02T00:00+12:00")
    second = today(club)
    assert second.day == date(2027, 6, 2) and second.is_open and not first.is_open


def test_each_club_has_its_own_deal_which_a_good_player_can_finish(club, default_club, owner):
    deals = [today(club), today(default_club)]
    assert deals[0].deals != deals[1].deals
    assert all(play(deal, owner, daily.GOOD_PLAYER.level).ghosts[0].called for deal in deals)


@pytest.mark.django_db(transaction=True)
def test_several_workers_deal_once_and_catch_up_after_days_off(default_club, club, other_club, owner, set_clock):
    old = today(club)
    play(old, owner)
    set_clock(old.closes_at + timedelta(days=3))
    at_once(turn_over_dailies, turn_over_dailies, keep_deadlines)
    with all_clubs():
        running = Challenge.objects.filter(closed_at=None).values_list("club__slug", "day")
        assert sorted(running) == [(slug, old.day + timedelta(days=4)) for slug in ("aces", "main")]


@pytest.mark.django_db(transaction=True)
def test_a_crowd_at_a_new_clubs_deal_computes_it_once(club, monkeypatch):
    compute = Mock(wraps=daily.finishable_deal)
    monkeypatch.setattr(daily, "finishable_deal", compute)
    deals = at_once(*[lambda: daily.today(club)] * 30, club=club)
    assert (compute.call_count, len(set(deals))) == (1, 1)


def test_a_visitor_plays_but_is_not_ranked_even_after_signing_up(default_club, owner, guest, client_for):
    visitor = client_for(None)
    assert "Play today's deal" in visitor.get("/daily/").text
    assert visitor.post("/daily/play/").url == visitor.post("/daily/play/").url != "/daily/"
    play(today(default_club), guest)
    guest.is_guest = False
    guest.save()
    play(today(default_club), owner)
    assert "this try is not ranked" in client_for(guest).get("/daily/").text
    assert [str(row) for row in visitor.get("/daily/").context["page"]] == ["Olive"]


def test_the_leaderboard_leaves_out_the_banned_the_barred_and_the_deleted(
    club, owner, member, moderator, outsider, enrol, client_for
):
    with club_scope(club):
        Sanction.objects.create(club=club, user=moderator, kind="bar", reason="Cheating")
        for user in (owner, member, moderator, enrol(outsider, club)):
            play(today(club), user)
        Sanction.objects.create(club=club, user=member, kind="ban", reason="Cheating")
    delete_account(outsider)
    assert [str(row) for row in client_for(owner).get(club.url("daily")).context["page"]] == ["Olive"]


def test_the_lines_to_share_hold_the_result_and_the_link_and_nothing_else(default_club, owner, client_for):
    deal = today(default_club)
    entrant = play(deal, owner, daily.GOOD_PLAYER.level)
    shared = client_for(owner).get("/daily/").text.partition("</textarea>")[0].rpartition(">")[2].splitlines()
    assert shared[:2] == [f"Nertz daily, {deal.day:%b} {deal.day.day}, {deal.day.year}", "🟩" * 13 + " Nertz!"]
    assert shared[2].startswith(f"{entrant.points} points in ") and shared[3:] == ["http://testserver/daily/"]


@pytest.mark.parametrize(
    ("days_ago", "streak"),
    [([], (0, 0, 0)), ([0], (1, 1, 1)), ([1, 2], (2, 2, 2)), ([2, 3], (0, 2, 2)), ([0, 1, 3, 4, 5], (2, 3, 5))],
)
def test_a_streak_lasts_until_a_whole_day_is_missed(club, owner, days_ago, streak):
    day = date(2027, 3, 2)
    with club_scope(club):
        for ago in days_ago:
            facts = {"rounds": 1, "bots": [], "deals": [], "closes_at": timezone.now()}
            deal = Challenge.objects.create(club=club, day=day - timedelta(days=ago), **facts)
            Entrant.objects.create(club=club, challenge=deal, user=owner, rounds_played=1)
        assert daily.streak_of(owner, day) == daily.Streak(*streak)


def test_a_past_day_keeps_its_results_and_opens_its_replays(club, owner, member, set_clock, client_for):
    deal, browser = today(club), client_for(member)
    entrants = [play(deal, owner, 9), play(deal, member, 1)]
    assert "No past days yet" in browser.get(club.url("daily_archive")).text
    set_clock(deal.closes_at)
    keep_deadlines()
    assert is_closed(deal)
    [row] = browser.get(club.url("daily_archive")).context["page"]
    assert (row.players, row.best, row.own) == (2, max(e.points for e in entrants), entrants[1].points)
    assert club.url("replay", entrants[0].table_id, 1) in browser.get(deal.url).text
    for day in (deal.day + timedelta(days=2), "2027-02-30"):
        assert browser.get(f"{club.url('daily')}{day}/").status_code == 404
