from collections import Counter
from math import ceil
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.seating import by_standings_alone, mean_repeats
from events.seating import after_knockout_stage, by_lot, by_standings, count_meetings, repeats, table_sizes
from events.standings import knockout_plan

NOBODY_HAS_MET = count_meetings([])
EVERY_FIELD = range(2, 129)
SIZES = range(2, 9)
seeds = st.integers(0, 2**32).map(str)


def assert_seats_everybody_evenly(tables, entrants, size):
    sizes = [len(table) for table in tables]
    assert sorted(entrant for table in tables for entrant in table) == sorted(entrants)
    assert min(sizes) >= 2
    assert max(sizes) - min(sizes) <= 1
    if size == 2 and len(entrants) % 2:
        assert sorted(sizes) == [2] * (len(sizes) - 1) + [3]
    else:
        assert len(tables) == ceil(len(entrants) / size)


def table_of(tables):
    return {entrant: number for number, table in enumerate(tables) for entrant in table}


@pytest.mark.parametrize("size", SIZES)
def test_every_field_is_split_evenly_and_nobody_sits_alone(size):
    for field in EVERY_FIELD:
        entrants = iter(range(field))
        tables = [[next(entrants) for _ in range(seats)] for seats in table_sizes(field, size)]
        assert_seats_everybody_evenly(tables, range(field), size)


@settings(max_examples=2)
@given(seeds)
def test_a_swiss_of_every_size_keeps_the_seating_rules(seed):
    chance = Random(seed)
    for field in EVERY_FIELD:
        size, entrants = chance.choice(SIZES), chance.sample(range(1000), field)
        first = by_lot(entrants, size, seed, NOBODY_HAS_MET)
        places = {entrant: chance.randint(1, field) for entrant in entrants}
        meetings = count_meetings(first)
        second, alone = by_standings(places, size, seed, meetings), by_standings(places, size, seed, NOBODY_HAS_MET)

        for tables in (first, second, alone):
            assert_seats_everybody_evenly(tables, entrants, size)
        assert [places[entrant] for table in alone for entrant in table] == sorted(places.values())
        seated, deserved = table_of(second), table_of(alone)
        assert all(abs(seated[entrant] - deserved[entrant]) <= 1 for entrant in entrants)
        assert second == alone or repeats(second, meetings) < repeats(alone, meetings)


@pytest.mark.parametrize("size", SIZES)
def test_a_knockout_of_every_size_parts_those_who_go_through_and_ends_at_one_table(size):
    for field in EVERY_FIELD:
        tables = by_standings(dict.fromkeys(range(field), 1), size, "lot", NOBODY_HAS_MET)
        for sizes in knockout_plan(field, size)[1:]:
            through = [table[: ceil(len(table) / 2)] for table in tables]
            tables = after_knockout_stage(through, size, str(field))

            assert [len(table) for table in tables] == sizes
            assert_seats_everybody_evenly(tables, [entrant for group in through for entrant in group], size)
            seated = table_of(tables)
            for group in through:
                assert max(Counter(seated[entrant] for entrant in group).values()) == ceil(len(group) / len(tables))
        assert len(tables) == 1


def test_twelve_go_by_fours_then_threes_to_a_final_of_four():
    assert knockout_plan(12, 4) == [[4, 4, 4], [3, 3], [4]]


@given(seeds)
def test_a_knockouts_winners_do_not_all_meet_at_one_table(seed):
    winners = {1, 3, 5, 7}
    tables = after_knockout_stage([[1, 2], [3, 4], [5, 6], [7, 8]], 4, seed)
    assert [len(winners & set(table)) for table in tables] == [2, 2]


@settings(max_examples=25)
@given(st.permutations(range(14)), seeds)
def test_the_order_in_which_entrants_are_given_changes_nothing(entrants, seed):
    def seatings(entrants):
        first = by_lot(entrants, 4, seed, NOBODY_HAS_MET)
        second = by_standings({entrant: entrant // 3 for entrant in entrants}, 4, seed, count_meetings(first))
        groups = sorted(first, key=lambda table: entrants.index(table[0]))
        return first, second, after_knockout_stage(groups, 4, seed)

    assert seatings(entrants) == seatings(range(14))


def test_another_seed_gives_another_draw():
    assert by_lot(range(12), 4, "one", NOBODY_HAS_MET) != by_lot(range(12), 4, "two", NOBODY_HAS_MET)


@settings(max_examples=40)
@given(st.integers(9, 30), st.sampled_from(SIZES), seeds)
def test_a_block_keeps_two_entrants_apart_in_the_draw_and_later(field, size, seed):
    first = by_lot(range(field), size, seed, count_meetings([], blocks=[(0, 1)]))
    places = {entrant: entrant + 1 for entrant in range(field)}
    second = by_standings(places, size, seed, count_meetings(first, blocks=[(0, 1)]))
    assert all(table_of(tables)[0] != table_of(tables)[1] for tables in (first, second))


def test_the_nearest_in_the_standings_gives_way_to_avoid_a_repeat():
    places = {entrant: entrant for entrant in range(1, 9)}
    assert by_standings(places, 4, "lot", count_meetings([[1, 4]])) == [[1, 2, 3, 5], [4, 6, 7, 8]]


def test_a_swiss_of_24_has_at_most_half_the_repeats_of_seating_by_standings_alone():
    assert mean_repeats(by_standings, 20) <= mean_repeats(by_standings_alone, 20) / 2
