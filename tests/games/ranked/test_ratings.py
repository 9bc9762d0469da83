from datetime import timedelta
from functools import partial
from io import StringIO
from random import Random

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.db import transaction
from django.utils import timezone

from accounts.services import delete_account, personal_data
from clubs.scope import club_scope
from games.engine.rules import Rules
from games.live import entries as e
from games.live.history import history
from games.models import Match, Table
from games.models.ranked import RankedResult, Rating, Standing, Tie
from games.services import finishing
from games.services.archive import archive_history
from games.services.ranked import ratings
from games.signals import match_finished
from tests.games.matches import played_log, stored_log, stored_match
from tests.games.ranked.results import changes, everything, finish
from tests.threads import at_once

pytestmark = pytest.mark.usefixtures("in_club")


def play_season(club, people, seed, matches=12, skip=None):
    """Matches that finish out of the order in which they are rated, with ties, leavers and void ones."""
    chance, now, played = Random(seed), timezone.now().replace(minute=0, second=0, microsecond=0), []
    for number in range(matches):
        totals = {user: chance.randint(0, 4) for user in chance.sample(people, chance.randint(2, 4))}
        conduct = {chance.choice(people): chance.choice([{}, {"left": True}, {"left": True}, {"rounds_played": 0}])}
        facts = {"when": now - timedelta(days=chance.randint(0, 70)), "call_ms": chance.randint(30_000, 90_000)}
        if number != skip:
            played.append(finish(club, totals, conduct=conduct, **facts))
    return played


def test_a_played_match_rates_its_people_and_not_its_bots(in_club, people, client_for):
    ann, ben = people[:2]
    match = stored_match(in_club, [ann, ben], "ranked", levels=[10, 1], bots=[1, 1])
    gain = changes(match)[ann]
    assert gain > 0
    assert changes(match) == {ann: gain, ben: -gain}
    assert {rating.user: str(rating) for rating in Rating.objects.all()} == {
        ann: f"{1500 + gain}?",
        ben: f"{1500 - gain}?",
    }
    page = client_for(ben).get(in_club.url("table_result", match.table_id)).text
    assert f"+{gain}" in page and f"−{gain}" in page


def test_other_matches_and_other_clubs_have_no_part_in_a_rating(in_club, club, people):
    stored_match(in_club, people[:2], "casual")
    stored_match(club, people[:2], "ranked")
    assert not Rating.objects.exists()
    with club_scope(club):
        assert Rating.objects.count() == 2


def test_a_leaver_is_last_even_when_the_stand_in_wins(in_club, people):
    ann, ben = people[:2]
    log = played_log([ann, ben], "ranked", levels=[10, 1], rules=Rules(max_rounds=1))
    last = log.pop()
    match = stored_log(in_club, [*log, e.Left(last.at, 0), last])
    assert match.participants.order_by("-seat__total")[0].user == ann
    assert changes(match)[ann] < 0 < changes(match)[ben]
    assert list(RankedResult.objects.filter(left=True).values_list("user", "place", "won")) == [(ann.pk, 2, False)]


def test_tied_equals_move_equally_and_neither_has_won(in_club, people):
    ann, ben, cleo = people[:3]
    moved = changes(finish(in_club, {ann: 20, ben: 20, cleo: 5}))
    assert moved[ann] == moved[ben] > 0 > moved[cleo]
    assert not RankedResult.objects.filter(won=True).exists()


@pytest.mark.parametrize(
    ("ending", "conduct", "reason"),
    [("played", {"rounds_played": 0}, "made a move"), ("interrupted", {}, "server lost"), ("closed", {}, "closed")],
)
def test_a_void_match_changes_nothing_and_says_why(in_club, people, client_for, ending, conduct, reason):
    ann, ben = people[:2]
    finish(in_club, {ann: 9, ben: 1})
    before = everything()
    match = finish(in_club, {ann: 9, ben: 1}, ending=ending, conduct={ben: conduct})
    assert everything() == before
    assert reason in client_for(ann).get(in_club.url("table_result", match.table_id)).text


def test_archiving_again_rates_nothing_again(in_club, people):
    log = played_log(people[:2], "ranked")
    match = stored_log(in_club, log)
    once = everything()
    archive_history(match.table, history(log))
    ratings.rate_match(match)
    assert everything() == once


def test_an_archive_that_fails_leaves_no_rating_and_its_retry_writes_it_once(in_club, people):
    def fail(**kwargs):
        raise OSError

    played = history(played_log(people[:2], "ranked"))
    table = Table.objects.create(club=in_club, kind_name="ranked", size=2)
    match_finished.connect(fail)
    with pytest.raises(OSError):
        archive_history(table, played)
    match_finished.disconnect(fail)
    assert not any(everything().values())
    archive_history(table, played)
    assert [rating.matches for rating in Rating.objects.all()] == [1, 1]


@pytest.mark.django_db(transaction=True)
def test_matches_with_a_shared_player_that_are_all_archived_twice_at_once_are_rated_in_turn(in_club, people):
    ann, *others = people[:5]
    jobs = []
    for other in others:
        played = history(played_log([ann, other], "ranked", seed=other.username))
        table = Table.objects.create(club=in_club, kind_name="ranked", size=2)
        jobs += [partial(archive_history, Table.objects.get(pk=table.pk), played) for _ in range(2)]
    at_once(*jobs, club=in_club)
    results = list(ratings.results_of(ann))
    assert ratings.rating_of(ann).matches == len(results) == 4
    assert [result.before for result in results[1:]] == [result.skill for result in results[:-1]]
    live = everything()
    ratings.rebuild(in_club)
    assert everything() == live


@pytest.mark.django_db(transaction=True)
def test_matches_that_finish_at_once_with_a_rebuild_and_a_voiding_lose_nothing(in_club, people):
    ann, *others = people
    first = finish(in_club, {ann: 1, others[0]: 2})
    jobs = [partial(finish, in_club, {ann: 3, other: 2}) for other in others]
    at_once(*jobs, partial(ratings.rebuild, in_club), partial(finishing.void, first), club=in_club)
    assert ratings.rating_of(ann).matches == len(others)
    live = everything()
    ratings.rebuild(in_club)
    assert everything() == live


@pytest.mark.parametrize("seed", range(2))
def test_the_rebuild_gives_the_very_same_values(in_club, people, seed, monkeypatch):
    finishing.void(play_season(in_club, people, seed)[3])
    delete_account(people[0])
    live = everything()
    RankedResult.objects.update(mu=0, place=4)
    Rating.objects.update(mu=0)
    Standing.objects.update(value=0)
    Tie.objects.update(players=9)
    monkeypatch.setattr(ratings, "BATCH", 5)
    call_command("ratings", "rebuild", stdout=(said := StringIO()))
    assert everything() == live
    assert "main: ranked matches 12, rated players 6" in said.getvalue()


def test_rebuilding_an_unknown_club_is_refused():
    with pytest.raises(CommandError, match="/c/nowhere/"):
        call_command("ratings", "rebuild", "--club", "nowhere")


@pytest.mark.parametrize(("seed", "voided"), [(1, 5), (2, 0)])
def test_voiding_leaves_everything_as_if_the_match_had_never_been(in_club, people, seed, voided):
    with transaction.atomic():
        play_season(in_club, people, seed, skip=voided)
        without_it = everything()
        transaction.set_rollback(True)
    match = play_season(in_club, people, seed)[voided]
    assert everything() != without_it
    finishing.void(match)
    with pytest.raises(ValidationError, match="already"):
        finishing.void(match)
    assert everything() == without_it


@pytest.mark.parametrize("kind", ["casual", "ladder"])
def test_only_a_finished_ranked_match_can_be_voided(in_club, people, kind):
    stored_match(in_club, people[:1], kind, bots=[1])
    with pytest.raises(ValidationError, match="ranked"):
        finishing.void(Match.objects.get())


def test_the_data_download_has_ones_own_ratings_and_results(in_club, people):
    ann, ben = people[:2]
    finish(in_club, {ann: 9, ben: 1})
    data = personal_data(ben)
    assert [row["mu"] for row in data["ratings"]] == [ratings.rating_of(ben).mu]
    assert [row["place"] for row in data["ranked_results"]] == [2]
