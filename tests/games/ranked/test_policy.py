from datetime import UTC, datetime, timedelta
from itertools import combinations, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.league import league
from games.engine.rules import Rules
from games.ranked.grouping import PATIENCE_S, Waiter, groups, suit
from games.ranked.leavers import penalty
from games.ranked.skill import NEWCOMER, Skill, rate, season_points
from tests.games.live.verdicts import Person, verdict_among

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=80)
skills = st.builds(Skill, st.floats(0, 3500), st.floats(30, 350))
conducts = st.builds(Person, st.integers(-5, 5), gone=st.booleans(), stand_in_ms=st.sampled_from([0, 60_000, 60_001]))
endings = st.sampled_from(["played", "abandoned"])
queues = st.lists(st.tuples(st.integers(500, 2500), st.integers(0, 60)), max_size=14).map(
    lambda rows: [Waiter(user, *row) for user, row in enumerate(rows)]
)
blocks = st.sets(st.frozensets(st.integers(0, 13), min_size=2, max_size=2), max_size=12)
NOW = datetime(2026, 3, 1, tzinfo=UTC)


def seated(waiters, apart=()):
    return [sorted(waiter.user for waiter in group) for group in groups(waiters, apart)]


@seeded
@given(queues, blocks)
def test_nobody_is_seated_twice_and_every_table_suits_all_at_it(waiters, apart):
    found = groups(waiters, apart)
    users = [waiter.user for group in found for waiter in group]
    assert len(users) == len(set(users))
    for group in found:
        assert max(waiter.waited_s for waiter in group) >= PATIENCE_S[len(group)]
        for one, other in combinations(group, 2):
            assert {one.user, other.user} not in apart
            assert abs(one.rating - other.rating) <= max(one.reach, other.reach)


@seeded
@given(queues, blocks)
def test_no_two_who_suit_each_other_are_left_waiting_for_long(waiters, apart):
    rest = set(waiters) - {waiter for group in groups(waiters, apart) for waiter in group}
    assert not any(one.waited_s >= PATIENCE_S[2] and suit(one, other, apart) for one, other in permutations(rest, 2))


@pytest.mark.parametrize(("people", "wait"), [(4, 0), (3, 8), (2, 15)])
def test_a_full_table_starts_at_once_and_a_smaller_one_only_after_a_wait(people, wait):
    assert seated([Waiter(user, 1500, wait) for user in range(people)]) == [list(range(people))]
    assert not wait or not seated([Waiter(user, 1500, wait - 1) for user in range(people)])


def test_the_range_widens_with_the_wait():
    assert not seated([Waiter(1, 1200, 20), Waiter(2, 2000, 20)])
    assert seated([Waiter(1, 1200, 60), Waiter(2, 2000, 60)]) == [[1, 2]]


def test_the_nearest_ratings_share_a_table():
    assert seated([Waiter(user, 1500 + 300 * (user % 2), 30) for user in range(8)]) == [[0, 2, 4, 6], [1, 3, 5, 7]]


def test_a_stream_of_newcomers_does_not_starve_the_best_player():
    assert seated([Waiter(0, 2400, 120), *(Waiter(user, 1500, 0) for user in range(1, 5))]) == [[0, 1, 2, 3]]


@seeded
@given(skills, st.lists(skills, max_size=2), st.lists(conducts, min_size=4, max_size=4), endings, st.randoms())
def test_from_one_rating_a_better_place_never_earns_less_and_a_tie_earns_the_same(twin, others, people, ending, chance):
    table = [twin, twin, *others]
    chance.shuffle(table)
    verdict = verdict_among(*people[: len(table)], ending=ending)
    after = rate(table, verdict.places, [person.left for person in verdict.people])
    for one, other in permutations([seat for seat, skill in enumerate(table) if skill is twin]):
        if verdict.places[one] < verdict.places[other]:
            assert after[one].mu >= after[other].mu
        elif verdict.places[one] == verdict.places[other]:
            assert after[one].mu == pytest.approx(after[other].mu, abs=1e-9)


@seeded
@given(st.lists(st.tuples(skills, conducts), min_size=2, max_size=4), endings)
def test_a_leaver_never_gains_and_is_behind_all_who_stayed(people, ending):
    before = [skill for skill, _ in people]
    verdict = verdict_among(*(conduct for _, conduct in people), ending=ending)
    left = [person.left for person in verdict.people]
    after = rate(before, verdict.places, left)
    for seat, other in permutations(range(len(people)), 2):
        if left[seat]:
            assert after[seat].mu <= before[seat].mu
            assert left[other] or verdict.places[seat] > verdict.places[other]


def test_tied_winners_gain_more_than_third_place_and_everybody_grows_more_certain():
    first, second, third, last = after = rate([NEWCOMER] * 4, [1, 1, 3, 4], [False] * 4)
    assert first == second
    assert first.mu > NEWCOMER.mu > third.mu > last.mu
    assert all(skill.sigma < NEWCOMER.sigma for skill in after)
    assert [season_points(place, [1, 1, 3, 4]) for place in (1, 3, 4)] == [5, 2, 0]


@pytest.mark.parametrize(("left", "minutes"), [(0, 0), (1, 0), (2, 5), (3, 15), (4, 45), (5, 120), (30, 120)])
def test_the_wait_grows_with_the_matches_left_in_a_week(left, minutes):
    moments = [NOW - timedelta(days=8), *[NOW] * left]
    owed = penalty(moments, NOW)
    assert (owed.until if owed else NOW) == NOW + timedelta(minutes=minutes)
    assert penalty(moments, NOW + timedelta(minutes=minutes)) is None


@pytest.mark.slow
def test_a_league_of_forty_bots_is_in_order_within_fifteen_matches_each():
    assert any(correlation >= 0.95 for correlation in league(seed=0, rules=Rules(target=20)))
