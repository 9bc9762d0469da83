"""What a day's matches are worth. A match is written as its seats from first to last, and a letter is a player."""

from datetime import date, datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from games.ranked.club_points import Player, day_of, points_of_a_day


def match(*seats, left="", **facts):
    """`facts` has, by letter, what else is unusual about a player."""
    return [
        Player(name, seat, seat + 1, "lost" if seat else "won", name in left, 1)._replace(**facts.get(name, {}))
        for seat, names in enumerate(seats)
        for name in names
    ]


def totals(*matches):
    return {user: sum(points.values()) for user, points in points_of_a_day(dict(enumerate(matches))).items()}


def test_a_match_gives_event_points_and_a_tie_shares_them():
    assert totals(match(*"ABCD")) == {"A": 7, "B": 5, "C": 3, "D": 1}
    assert totals(match(*"ABC", C={"place": 2})) == {"A": 7, "B": 2.5, "C": 2.5}


def test_bots_and_typed_names_are_not_opponents():
    assert totals(match("", "A", "", "B")) == {"A": 7, "B": 1}
    assert totals(match("A", "", "")) == {}


def test_partners_each_get_their_seats_points_and_are_not_each_others_opponents():
    assert totals(match("A", "BC", "D")) == {"A": 7, "B": 4, "C": 4, "D": 1}
    assert totals(match("AB", "")) == {}


def test_leavers_are_last_together_and_a_partner_who_stays_keeps_the_place():
    assert totals(match(*"ABC", left="AB")) == {"A": 2.5, "B": 2.5, "C": 7}
    assert totals(match("AB", "C", left="A")) == {"A": 1, "B": 7, "C": 1}
    assert totals(match(*"AB", left="AB")) == {}


def test_somebody_who_came_for_the_last_rounds_is_left_out_but_not_somebody_who_walked_away():
    assert totals(match(*"ABC", C={"result": "partial", "first_round": 4})) == {"A": 7, "B": 1}
    assert totals(match(*"AB", left="B", B={"result": "partial"})) == {"A": 7, "B": 1}


def test_a_night_against_one_friend_is_worth_two_matches_at_the_nights_average():
    assert totals(*[match(*"AB")] * 30) == {"A": 14, "B": 2}
    assert totals(*[match(*"AB")] * 15, *[match(*"BA")] * 5) == {"A": 11, "B": 5}


def test_one_big_table_does_not_raise_what_the_friend_is_worth():
    assert totals(match(*"ABCDEFGH"), *[match(*"AB")] * 30)["A"] == 14 + 6


def test_a_family_of_four_gets_six_matches_in_full_and_later_ones_still_move_the_order():
    evening = [match(*"ABCD")] * 3 + [match(*"BACD")] * 3
    assert totals(*evening) == {"A": 36, "B": 36, "C": 18, "D": 6}
    assert totals(*evening, *[match(*"BACD")] * 2) == {"A": 34.5, "B": 37.5, "C": 18, "D": 6}


def test_a_late_night_is_one_day():
    hours = [datetime(2026, 3, 6, 21), datetime(2026, 3, 7, 5, 59), datetime(2026, 3, 7, 6)]
    assert list(map(day_of, hours)) == [date(2026, 3, 6), date(2026, 3, 6), date(2026, 3, 7)]


@settings(max_examples=60)
@given(st.lists(st.lists(st.sampled_from("ABCDE"), min_size=2, unique=True), min_size=1, max_size=15))
def test_nobody_gets_more_than_two_wins_for_each_opponent_and_the_order_of_matches_does_not_matter(orders):
    day = [match(*order) for order in orders]
    assert totals(*day) == totals(*reversed(day))
    for user, points in totals(*day).items():
        own = [order for order in orders if user in order]
        assert 1 <= points <= 7 * min(len(own), 2 * (len(set().union(*own)) - 1))
