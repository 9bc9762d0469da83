from datetime import timedelta
from statistics import median

import pytest
from django.db import connection
from django.template import Context, Template
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.merging import merge
from accounts.models import User
from accounts.signals import account_deleted, collect_data
from clubs.models import Sanction
from clubs.scope import club_scope
from games.bots.profile import Profile
from games.bots.strength import opposition
from games.engine.rules import Rules
from games.live.simulation import play_round
from games.models import Table
from games.models.ladder import Climb
from games.services import ladder, tables
from games.services.levels import level_for
from tests.games.matches import stored_match


def win(club, user, level):
    match = stored_match(club, [user], "ladder", levels=[10], bots=[level] * 2, rules=ladder.RULES)
    with club_scope(club):
        assert match.participants.get(result="won").user == user
    return match


def lose(club, user, level):
    return stored_match(club, [user], "ladder", levels=[1], bots=[level] * 2)


def climbed(club, user):
    with club_scope(club):
        return ladder.climb_of(user)


def next_rung(club, user):
    with club_scope(club):
        return ladder.next_rung(user)


def put(club, user, level, needed):
    with club_scope(club):
        Climb.objects.create(club=club, user=user, level=level, needed=needed, played=needed)
    return user


def test_a_win_opens_the_next_rung_and_neither_a_loss_nor_an_easier_win_closes_it(club, member):
    win(club, member, 1)
    lose(club, member, 9)
    win(club, member, 2)
    win(club, member, 1)
    climb = climbed(club, member)
    assert (climb.level, climb.needed, climb.played, next_rung(club, member)) == (2, 3, 4, 3)


def test_a_player_starts_at_the_level_shown_elsewhere_and_skipped_rungs_are_not_beaten(club, member, client_for):
    client = client_for(member)
    assert next_rung(club, member) == 1
    stored_match(club, [member], levels=[8], bots=[5, 5], rules=Rules(target=500, max_rounds=3))
    shown = next_rung(club, member)
    assert shown == level_for(member) > 3
    page = client.get(club.url("ladder")).text
    assert f"Play level {shown}" in page and "skip ahead" in page and "Beaten" not in page
    assert f"Beat level {shown} first" in client.post(club.url("play_rung", shown + 1), follow=True).text
    assert "/t/" in client.post(club.url("play_rung", shown)).url

    win(club, member, shown)
    assert climbed(club, member).beaten == {shown} and next_rung(club, member) > shown
    win(club, member, 2)
    assert climbed(club, member).beaten == {2, shown}
    assert client.get(club.url("ladder")).text.count("Beaten") == 2


def test_losing_on_the_ladder_opens_nothing_new_and_leaves_that_rung_open(club, member, client_for):
    lose(club, member, 5)
    assert next_rung(club, member) == 1
    assert "/t/" in client_for(member).post(club.url("play_rung", 5)).url


def test_a_merged_guests_rungs_join_the_accounts(club, guest, member):
    win(club, member, 1)
    win(club, guest, 3)
    merge(guest, member)
    assert climbed(club, member).beaten == {1, 3}


def test_other_matches_and_other_clubs_do_not_count(club, default_club, member):
    stored_match(club, [member], levels=[10], bots=[1])
    win(default_club, member, 1)
    assert climbed(club, member) is None


def test_a_visitor_starts_the_first_rung_in_one_click_and_a_second_click_finds_the_same_table(default_club, client):
    first, second = (client.post(default_club.url("play_rung", 1)) for _ in range(2))
    with club_scope(default_club):
        table = Table.objects.get()
        assert [str(seat) for seat in table.seats.all()][1:] == ["Pip the Snail", "Mo the Snail"]
    assert first.url == second.url == table.url
    assert (table.kind_name, table.rules) == ("ladder", ladder.RULES)


@pytest.mark.parametrize(("level", "message"), [(4, "Beat level 3 first."), (0, "from level 1 to 10"), (11, "1 to 10")])
def test_a_rung_cannot_be_skipped(club, member, client_for, level, message):
    assert message in client_for(put(club, member, 2, 2)).post(club.url("play_rung", level), follow=True).text
    with club_scope(club):
        assert not Table.objects.exists()


def test_outsiders_neither_see_a_private_clubs_ladder_nor_play_a_listed_ones(club, private_club, outsider, client_for):
    client = client_for(outsider)
    assert client.get(private_club.url("ladder")).status_code == 404
    assert "Only members play" in client.post(club.url("play_rung", 1), follow=True).text


def test_the_result_offers_the_next_rung_or_another_try(club, member, client_for):
    client = client_for(member)
    assert "Play level 2" in client.get(club.url("table_result", win(club, member, 1).table_id)).text
    assert "Try again" in client.get(club.url("table_result", lose(club, member, 9).table_id)).text


def test_the_board_shares_ranks_and_leaves_out_guests_the_banned_and_other_clubs(
    club, other_club, owner, moderator, member, guest, outsider, administrator
):
    for user, level, needed in [(member, 4, 9), (owner, 4, 9), (moderator, 4, 12), (guest, 9, 9), (outsider, 9, 9)]:
        put(club, user, level, needed)
    put(other_club, administrator, 10, 10)
    with club_scope(club):
        Sanction.objects.create(club=club, user=outsider, kind=Sanction.Kind.BAN, reason="Rude")
        assert [(row.user, row.rank) for row in ladder.board(club)] == [(member, 1), (owner, 1), (moderator, 3)]


def test_a_long_board_shows_your_own_row_and_costs_no_more_queries(club, member, client_for):
    client = client_for(put(club, member, 1, 5))

    def page_with(count):
        for number in range(count):
            put(club, User.objects.create_user(f"Climber {count}x{number}"), 5, 10)
        with CaptureQueriesContext(connection) as queries:
            return client.get(club.url("ladder")).text, len(queries)

    (_, few), (page, many) = page_with(20), page_with(25)
    assert few == many
    assert '<td class="num">46</td>' in page


def test_progress_shows_on_a_players_page_and_in_their_data_until_they_delete_it(club, member):
    put(club, member, 4, 6)
    with club_scope(club):
        include = Template("{% load ladder %}{% ladder_progress club player %}")
        assert "Level 4 of 10" in include.render(Context({"club": club, "player": member}))
    [row] = next(data["ladder"] for _, data in collect_data.send(None, user=member) if "ladder" in data)
    assert row["level"] == 4
    account_deleted.send(None, user=member)
    assert climbed(club, member) is None


def test_play_now_starts_gently_and_follows_the_ladder(club, member):
    assert tables.person_of(member).level == 2
    put(club, member, 6, 8)
    assert tables.person_of(member).level == 6


@pytest.mark.parametrize(("true_level", "bots"), [(1, [10] * 3), (7, [5] * 3), (7, [])])
def test_the_level_follows_how_somebody_plays_against_bots_or_people(club, member, owner, true_level, bots):
    users = [member] if bots else [member, owner, User.objects.create_user("Third")]
    rules, when = Rules(target=500, max_rounds=10), timezone.now() - timedelta(hours=3)
    stored_match(club, users, levels=[true_level] * len(users), bots=bots, rules=rules, when=when)
    assert abs(level_for(member) - true_level) <= 1


def test_a_small_nertz_pile_does_not_make_people_look_faster():
    rounds = [play_round([Profile(4)] * 4, Rules(nertz_size=5), seed=str(seed)) for seed in range(12)]
    assert abs(median(opposition([None] * 3, table.t, [5] * 4) for table in rounds) - 4) <= 1
