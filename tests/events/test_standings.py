from fractions import Fraction
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from events.standings import Finisher, Result, going_through, knockout_standings, standings, table_points


def match(entrant, points, card_points=0, rounds=3):
    return Result(entrant, Fraction(points), card_points, rounds)


def places(rows):
    return [(row.entrant, row.place) for row in rows]


@pytest.mark.parametrize(
    ("finish", "points"),
    [
        ([1, 2, 3, 4], [7, 5, 3, 1]),
        ([1, 2, 3], [7, 4, 1]),
        ([1, 1, 3, 4], [6, 6, 3, 1]),
        ([1, 2, 3, None], [7, 4, 1, 0]),
        ([1, None], [4, 0]),
    ],
)
def test_a_tables_points(finish, points):
    assert list(table_points(dict(enumerate(finish))).values()) == points


@given(st.lists(st.integers(1, 8), min_size=1, max_size=128))
def test_the_mean_is_four_at_every_size(finish):
    assert mean(table_points(dict(enumerate(finish))).values()) == 4


def test_standings_go_by_points_then_card_points_per_round_and_the_rest_share_a_place():
    results = [match(1, 5, 30), match(2, 5, 24, rounds=2), match(3, 7, -10), match(4, 5, 20, rounds=2)]
    assert places(standings(range(1, 6), results)) == [(3, 1), (2, 2), (1, 3), (4, 3), (5, 5)]


def test_a_league_counts_each_entrants_best_matchdays():
    results = [match(1, 5), match(1, 5), match(1, 5), match(2, 7), match(2, 4)]
    assert [(row.entrant, row.points) for row in standings([1, 2], results, best=2)] == [(2, 11), (1, 10)]


def test_a_knockout_is_won_at_the_final_table_whatever_the_points():
    results = [match(1, 12), match(2, 10), match(3, 4), match(4, 5), match(5, 14)]
    rows = knockout_standings({1: 2, 2: 2, 3: 1, 4: 1, 5: 2}, results, final={2: 1, 1: 2})
    assert places(rows) == [(2, 1), (1, 2), (5, 3), (4, 4), (3, 5)]


def test_a_tie_to_go_through_is_settled_by_the_latest_round_that_differs():
    table = [
        Finisher(1, 1, [20, 20, 20]),
        Finisher(2, 2, [15, 5, 9]),
        Finisher(3, 2, [5, 15, 9]),
        Finisher(4, 4, [0] * 3),
    ]
    assert {tuple(going_through(table, str(seed))) for seed in range(20)} == {(1, 3)}


def test_a_tie_in_every_round_is_settled_by_lot():
    table = [Finisher(1, 1, [5]), Finisher(2, 1, [5])]
    assert {tuple(going_through(table, str(seed))) for seed in range(20)} == {(1,), (2,)}
    assert going_through(table, "lot") == going_through(table[::-1], "lot")


def test_a_no_show_never_goes_through_and_costs_the_others_no_place():
    assert going_through([Finisher(1, None, []), Finisher(2, 2, [0]), Finisher(3, 1, [9])], "lot") == [3, 2]
    assert going_through([Finisher(1, None, []), Finisher(2, None, [])], "lot") == []
