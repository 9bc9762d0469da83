import html
import re
from datetime import UTC, date, datetime, timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext
from msgspec.structs import replace

from accounts.merging import leave_behind, merge
from accounts.services import delete_account, personal_data
from clubs import members
from clubs.scope import all_clubs, club_scope
from games.engine.rules import Rules
from games.live import entries as e
from games.models import OwnRound
from games.models.progress import ReviewedRound
from games.services import finishing
from games.services.challenges import making
from games.services.history.progress import progress_of
from games.study.habits import costliest
from tests.games.challenges.attempts import challenge_in, play
from tests.games.matches import played_log, stored_log, stored_match
from tests.pads.steps import saved_pad

CLASSIC_ROUND = Rules(max_rounds=1)
MONDAY = datetime(2026, 3, 2, 12, tzinfo=UTC)


@pytest.fixture
def own_page(club, client_for):
    return lambda user, **options: client_for(user).get(club.url("player", user.pk), **options)


def rounds_of(match):
    with all_clubs():
        return list(OwnRound.objects.filter(round__match=match))


def test_a_new_player_is_told_what_will_be_here_and_one_round_fills_it(club, member, own_page):
    assert "Play a round, even against bots" in own_page(member).text
    [own] = rounds_of(stored_match(club, [member], levels=[6], bots=[1]))
    page = own_page(member)
    [week], bests = page.context["progress"].weeks, page.context["progress"].bests
    assert (week.rounds, week.points_per_round) == (1, own.points)
    assert week.cards_per_minute == pytest.approx(own.cards * 60_000 / own.duration_ms)
    assert (bests.points.round.points, bests.call.round.call_ms) == (own.points, own.duration_ms)
    assert "Play again next week" in page.text and "<polyline" not in page.text


def test_the_weeks_show_a_player_getting_better(club, member, own_page):
    stored_match(club, [member], levels=[1], bots=[4, 4, 4], when=MONDAY - timedelta(weeks=40))
    slow = [
        stored_match(club, [member], levels=[2], bots=[4, 4, 4], when=MONDAY + timedelta(days=n), seed=str(n))
        for n in (0, 6)
    ]
    fast = stored_match(club, [member], "ladder", levels=[9], bots=[4, 4, 4], when=MONDAY + timedelta(weeks=2))
    page = own_page(member)
    before, after = page.context["progress"].weeks
    assert (before.monday, after.monday) == (date(2026, 3, 2), date(2026, 3, 16))
    assert (before.rounds, after.rounds) == (2, len(rounds_of(fast)))
    assert before.points_per_round == sum(own.points for match in slow for own in rounds_of(match)) / 2
    assert after.cards_per_minute > before.cards_per_minute and after.reaction_ms < before.reaction_ms
    assert page.text.count("<polyline") == 3 and page.text.count('<small class="good"') == 3

    spanish = own_page(member, headers={"Accept-Language": "es"}).text
    numbers = re.compile(r'\b(?:cx|cy|x|y|y1|y2|points)="[^"]*"')
    assert numbers.findall(spanish) == numbers.findall(page.text)
    assert f"{after.cards_per_minute:.1f}".replace(".", ",") in spanish


def test_only_rounds_that_the_player_really_played_count(club, owner, member, own_page):
    with_stand_in = played_log([member, owner])
    go = next(at for at, entry in enumerate(with_stand_in) if isinstance(entry, e.Go))
    with_stand_in.insert(go + 1, e.Left(with_stand_in[go].at, 0))
    stored_log(club, with_stand_in)
    idle = played_log([member, owner])
    stored_log(club, [*idle[: go + 1], e.Stalled(idle[go].at + 60_000)])
    assert own_page(member).context["progress"] is None

    ranked = stored_match(club, [member, owner], "ranked")
    play(challenge_in(club, member), member)
    assert own_page(member).context["progress"].recent_rounds == 2
    with club_scope(club):
        finishing.void(ranked)
    assert own_page(member).context["progress"].recent_rounds == 1


def test_a_head_start_a_known_deal_and_easier_rules_set_no_best(club, member, own_page):
    honest = stored_match(club, [member], levels=[2], bots=[6, 6], rules=CLASSIC_ROUND)
    log = played_log([member], levels=[10], bots=[1], rules=Rules(nertz_size=5, max_rounds=1))
    stored_log(club, log)
    head_start = [replace(log[0], rules=CLASSIC_ROUND), *log[1:]]  # The piles were still dealt with five cards.
    assert rounds_of(stored_log(club, head_start))[0].called
    with club_scope(club):
        practice = making.practise(honest.rounds.get(), member)
    play(practice, member, level=10)
    progress = own_page(member).context["progress"]
    assert progress.recent_rounds == 4 and progress.bests.call is None
    bests = [progress.bests.points, progress.bests.speed, progress.bests.reaction]
    assert [best.round.own for best in bests] == rounds_of(honest) * 3


def test_the_habit_is_the_costliest_of_the_reviews_and_links_to_its_moments(club, member, client_for, own_page):
    match = stored_match(club, [member], levels=[1], bots=[5, 5], rules=Rules(max_rounds=2))
    client, page = client_for(member), own_page(member)
    reviews = [client.get(club.url("review", match.table_id, number)).context["habits"] for number in (1, 2)]
    found = page.context["progress"].costliest
    assert found.habit == costliest(reviews)
    assert found.count == sum(habits[found.habit].count for habits in reviews)
    links = re.findall(r'href="([^"]*/(\d)/replay/\?seat=0&t=(\d+)&card=(..))"', html.unescape(page.text))
    worst = [habits[found.habit].worst for habits in reviews]
    assert sorted(link[1:] for link in links) == [(str(n), str(one.t), one.card) for n, one in enumerate(worst, 1)]
    assert client.get(links[0][0]).status_code == 200


def test_progress_is_from_every_club_and_only_for_the_player(club, private_club, owner, member, client_for, own_page):
    match = stored_match(private_club, [member], levels=[1], bots=[3])
    assert match.table_id in own_page(member).text
    for other in (owner, None):
        page = client_for(other).get(club.url("player", member.pk))
        assert "progress" not in page.context and match.table_id not in page.text
    members.leave(private_club, member)
    page = own_page(member)
    assert page.context["progress"].recent_rounds == 1 and match.table_id not in page.text


def test_ones_own_page_makes_as_many_queries_for_one_round_as_for_many(club, member, client_for):
    client = client_for(member)

    def queries():
        with CaptureQueriesContext(connection) as made:
            client.get(club.url("player", member.pk))
        return len(made)

    stored_match(club, [member], bots=[3])
    queries()  # fills the caches
    for_one = queries()
    for weeks in range(6):
        stored_match(club, [member], bots=[3], when=MONDAY + timedelta(weeks=weeks), seed=str(weeks))
    play(challenge_in(club, member), member)
    assert queries() == for_one


def test_a_guests_rounds_are_merged_downloaded_and_deleted(club, guest, member):
    [own] = rounds_of(stored_match(club, [guest], levels=[1], bots=[3]))
    merge(guest, member)
    [row] = personal_data(member)["rounds"]
    assert row["points"] == own.points and row["habits"] and row["reaction_ms"]
    delete_account(member)
    with all_clubs():
        assert not ReviewedRound.objects.exists()


def test_the_rounds_of_a_guest_who_is_left_behind_are_forgotten(club, guest):
    stored_match(club, [guest], bots=[3])
    leave_behind(guest)
    with all_clubs():
        assert not ReviewedRound.objects.exists()


def test_a_deal_that_was_played_again_as_a_guest_sets_no_best(default_club, owner, guest, member):
    challenge = challenge_in(default_club, owner)
    first = play(challenge, member, level=1)
    play(challenge, guest, level=10)
    merge(guest, member)
    progress = progress_of(member, [default_club])
    assert progress.recent_rounds == 2 and first.table_id in progress.bests.speed.replay_url


def test_a_score_pad_is_nobodys_progress(club, moderator, member, own_page):
    saved_pad(club, moderator, member)
    assert own_page(member).context["progress"] is None


def test_the_upgrade_reviews_stored_rounds_as_archiving_does(club, owner, member):
    stored_match(club, [owner, member], levels=[2, 5])
    with club_scope(club):
        finishing.void(stored_match(club, [owner, member], "ranked"))
        archived = list(ReviewedRound.objects.order_by("pk").values())
        ReviewedRound.objects.all().delete()
        import_module("games.migrations.0016_review_stored_rounds").review_stored_rounds(apps, None)
        assert list(ReviewedRound.objects.order_by("pk").values()) == archived
    assert [row["void"] for row in archived] == [False, False, True, True]
