import pytest

from games.bots.profile import Profile
from games.engine.round import rotate
from tests.games.bots.solo import Solo
from tests.games.engine.positions import hand, position

STOCK = "TC TD TH TS JC JD"  # of no use in any position here


def test_it_merges_two_piles_to_make_room_for_the_nertz_card():
    solo = Solo(position(hand("2C 4D", "8S|7H|KD|KH", STOCK)))
    assert solo.moves(2) == ["7H w0", "4D w1"]


def test_it_splits_a_run_to_free_a_card_for_the_foundations():
    solo = Solo(position(hand("2C 4D", "8S 7H|8C|KD|KH", STOCK), tops="7S"))
    assert solo.moves(2) == ["7H w1", "8S f"]


def test_it_bridges_from_the_waste_to_the_nertz_card():
    solo = Solo(position(hand("2C 6C", "8S|KS|KD|KH", STOCK, waste="7H")))
    assert solo.moves(2) == ["7H w0", "6C w0"]


def test_it_digs_for_a_card_under_the_top_of_the_waste():
    solo = Solo(position(hand("2C 4D", "8S|KS|KD|KH", STOCK, waste="AC 7H")))
    assert solo.moves(2) == ["7H w0", "AC f"]


def test_it_does_not_bury_a_card_that_will_soon_go_up_as_the_simple_style_does():
    round = position(hand("2C 9D", "4S|KS|KD|KH", STOCK, waste="3H"), tops="2S")
    assert Solo(round).move() == "flip"
    assert Solo(round, Profile(10, style="simple")).move() == "3H w0"


def test_it_keeps_a_space_when_the_nertz_card_fits_a_pile():
    assert Solo(position(hand("2C 7H", "|8S|KD|KH", STOCK))).move() == "7H w1"


def test_it_thinks_before_opening_a_rivals_nertz_card():
    def first_move(rivals_card, level=10):
        round = position(hand("2C 9D", "4S|KS|KD|KH", STOCK, waste="5H"), hand(rivals_card), tops="4H")
        return Solo(round, Profile(level, attention=100)).move()

    assert first_move("6H") == "flip"
    assert first_move("6S") == first_move("6H", level=6) == "5H f"


def test_it_gives_up_blocking_once_the_table_is_stuck():
    round = position(hand("2C 9D", "5H|KS|KD|KH", STOCK), hand("6H"), tops="4H")
    moves = Solo(round, Profile(10, style="blocker")).moves(8)
    assert moves.index("5H f") == 6


def test_it_takes_first_the_place_that_a_rivals_nertz_card_needs():
    mine = hand("2C 9D", "5H|5S|KD|KH", STOCK)
    assert Solo(position(mine, hand("5S"), tops="4H 4S")).move() == "5S f"
    assert Solo(position(mine, hand("5H"), tops="4H 4S")).move() == "5H f"


def test_it_remembers_the_stock_through_a_turnover_and_a_rotation():
    solo = Solo(position(hand("2C 9D", "4S|KS|KD|KH", STOCK)))
    assert solo.bot.senses.stock == (None,) * 6
    assert solo.moves(4) == ["flip"] * 4
    assert solo.bot.senses.stock == solo.round.hands[0].stock[::-1]
    solo.show(rotate(solo.round, solo.t))
    assert solo.bot.senses.stock == solo.round.hands[0].stock[::-1]


def test_it_shifts_the_waste_when_it_remembers_that_this_brings_up_a_bridge():
    def choice(order):
        solo = Solo(position(hand("2C 6C", "8S|JS|KD|KH", waste=order)))
        solo.moves(2)  # turns the waste over, and flips to the TH
        return solo.move()

    assert choice("3C 3D TH 7H 3S 4C 4D") == "TH w1"  # the 7H then comes third
    assert choice("3C 3D TH 3S 7H 4C 4D") == "flip"


@pytest.mark.parametrize(
    ("totals", "options", "first"),
    [((0, 0), {}, "call"), ((105, 102), {}, "call"), ((99, 104), {}, "AS f"), ((0, 5), {"round_number": 100}, "AS f")],
)
def test_it_delays_a_call_that_would_lose_the_match(totals, options, first):
    assert Solo(position(hand("", "AS|2S|3S|4S", STOCK)), totals=totals, **options).move() == first


def test_it_calls_as_soon_as_it_has_caught_up_and_in_the_end_even_if_it_cannot():
    round = position(hand("", "AS|2S|3S|4S", STOCK))  # the other seat stands at -2
    assert Solo(round, totals=(99, 104)).moves(4) == ["AS f", "2S f", "3S f", "call"]
    hopeless = Solo(round, totals=(0, 150))
    assert "call" in (hopeless.move() for _ in range(30))


def test_a_racer_puts_its_nertz_card_first_and_a_hoarder_takes_one_before_calling():
    point = position(hand("2C QD", "6S 5H|KS|KD|KH", STOCK), tops="4H")
    assert [Solo(point, Profile(10, style=style)).move() for style in ("balanced", "racer")] == ["5H f", "QD w1"]
    out = position(hand("", "AS|KS|KD|KH", STOCK))
    assert Solo(out, Profile(10, style="hoarder")).moves(2) == ["AS f", "call"]


def test_with_nothing_to_do_it_waits_and_moves_nothing_about():
    assert Solo(position(hand("2C 4D", "8S 7H|8C|KD|KH"))).move() is None
