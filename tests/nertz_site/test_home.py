"""The home page leads with what is next for somebody who has played."""

from contextlib import ExitStack
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts import blocks, friends
from accounts.models import User
from clubs.scope import club_scope
from games.models.challenges import Audience, Challenge
from games.services import ladder, online, seats
from tests.games.challenges.attempts import challenge_in, play
from tests.games.matches import stored_match
from tests.games.tables import table_for
from tests.social.steps import befriend


@pytest.fixture
def player(member, default_club):
    stored_match(default_club, [member], bots=[1])
    member.refresh_from_db()
    return member


def daily_deal(club, days_ago, *players):
    """Made as a challenge, which spares the search for a deal that can be finished."""
    deal = challenge_in(club, players[0])
    for user in players:
        play(deal, user)
    day = timezone.now().date() - timedelta(days=days_ago)
    with club_scope(club):
        Challenge.objects.filter(pk=deal.pk).update(
            audience=Audience.DAILY, creator=None, day=day, closes_at=deal.closes_at - timedelta(days=days_ago)
        )


def test_a_newcomer_gets_the_front_page_and_only_those_without_an_account_hear_that_none_is_needed(
    default_club, guest, outsider, client_for
):
    pages = [client_for(user).get("/").text for user in (None, guest, outsider)]
    assert all("Never played?" in page and "Up next" not in page for page in pages)
    assert ["No account needed" in page for page in pages] == [True, True, False]


def test_a_player_gets_what_is_next_and_no_daily_deal_is_dealt(player, default_club, client_for):
    page = client_for(player).get("/").text
    assert all(words in page for words in ("Hi, Mabel", "Play now", "Daily deal", "Next: level"))
    assert "Never played?" not in page and "No account needed" not in page
    with club_scope(default_club):
        assert not Challenge.objects.exists()


def test_the_streak_counts_back_to_the_last_day_that_was_missed(player, owner, default_club, client_for):
    for days_ago, user in [(4, player), (3, owner), (2, player), (1, player)]:
        daily_deal(default_club, days_ago, user)
    page = client_for(player).get("/").text
    assert "2-day streak" in page and "Play today to keep your streak." in page
    daily_deal(default_club, 0, player)
    page = client_for(player).get("/").text
    assert "3-day streak" in page and "You scored" in page


def test_challenges_wait_from_every_club_until_they_are_played_or_blocked(
    player, owner, outsider, club, default_club, client_for
):
    def waiting():
        return [challenge.creator for challenge in client_for(player).get("/").context["next"].challenges]

    in_club = challenge_in(club, owner, player, hours=1)
    challenge_in(default_club, outsider, player)
    challenge_in(default_club, outsider, owner)
    assert waiting() == [owner, outsider]
    play(in_club, player)
    blocks.block(outsider, player)
    assert waiting() == []


def test_it_leads_to_the_players_seat_or_else_to_their_room(player, owner, default_club, client_for):
    table = table_for(default_club, owner, player, size=4)
    page = client_for(player).get("/").text
    assert table.url in page and table.room.url not in page
    with club_scope(default_club):
        seats.leave(table, player)
    page = client_for(player).get("/").text
    assert table.room.url in page and "Olive’s room" in page


def test_it_names_the_friends_who_are_here_and_nobody_else(player, owner, moderator, outsider, club, client_for):
    befriend(player, owner, moderator)
    with online.visiting(club, owner.pk), online.visiting(club, outsider.pk):
        page = client_for(player).get("/").text
    assert f"/invite/{owner.pk}/table/" in page and "Morgan" not in page and "Otto" not in page


def test_it_leads_back_to_a_ladder_match_rather_than_starting_another(player, default_club, client_for):
    with club_scope(default_club):
        table = ladder.play_rung(default_club, player, 1)
    up_next = client_for(player).get("/").text.split("Up next")[1]
    assert table.url in up_next and "Next: level" not in up_next


def test_it_says_how_to_make_a_first_friend(player, owner, client_for):
    assert "No friends yet" in client_for(player).get("/").text
    befriend(player, owner)
    assert "No friends are online" in client_for(player).get("/").text


def test_it_takes_as_many_queries_for_much_as_for_little(player, default_club, client_for):
    def queries_after(days):
        for days_ago in days:
            friend, asking = (User.objects.create_user(f"{kind} {days_ago}") for kind in ("Friend", "Asking"))
            befriend(player, friend)
            friends.ask(asking, player)
            stored_match(default_club, [player, friend], public=False)
            challenge_in(default_club, friend, player)
            daily_deal(default_club, days_ago, player)
        everybody = [online.visiting(default_club, user_id) for user_id in friends.friend_ids(player)]
        with ExitStack() as visits, CaptureQueriesContext(connection) as queries:
            for visit in everybody:
                visits.enter_context(visit)
            assert "Friends online" in browser.get("/").text
        return len(queries)

    browser = client_for(player)
    browser.get("/")
    assert queries_after([0]) == queries_after([1, 2, 3])


@pytest.mark.parametrize("logged_in", [False, True])
def test_the_header_leads_to_every_section(client_for, member, club, logged_in):
    header = client_for(member if logged_in else None).get(club.url("rules")).text.split("</header>")[0]
    routes = ["home", "lobby", "daily", "challenges", "leaderboard", "ranked", "ladder", "history", "new_pad", "rules"]
    addresses = [*map(club.url, [*routes, "events"]), "/clubs/", "/friends/"]
    assert [address for address in addresses if f'href="{address}"' not in header] == []
