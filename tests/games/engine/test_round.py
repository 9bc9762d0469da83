import pytest

from games.engine.cards import DECK
from games.engine.moves import Call, Flip, Illegal
from games.engine.round import deal, make_move, nertz_sizes, rotate, stall
from games.engine.rules import Rules
from games.engine.scoring import score
from tests.games.engine.positions import hand, play, position, tops, work


def test_the_deal_takes_the_nertz_pile_then_the_work_piles_then_the_stock():
    dealt = deal(Rules(nertz_size=5, work_piles=3), [DECK, DECK]).hands[0]
    assert dealt.nertz == ("AS", "2S", "3S", "4S", "5S")
    assert dealt.work == (("6S",), ("7S",), ("8S",))
    assert (dealt.stock[-1], dealt.stock[0], dealt.waste) == ("9S", "KC", ())


@pytest.mark.parametrize(("handicap", "sizes"), [(True, [20, 19, 18]), (False, [18, 18, 18])])
def test_a_handicap_adds_a_card_for_each_call_up_to_twenty(handicap, sizes):
    rules = Rules(nertz_size=18, handicap=handicap)
    round = deal(rules, [DECK] * 3, nertz_sizes(rules, 3, earlier_callers=[0, None, 0, 1, 0]))
    assert [len(hand.nertz) for hand in round.hands] == sizes


def test_a_stock_of_seven_shows_its_third_sixth_and_seventh_card_then_nothing_then_the_third():
    round, shown = position(hand(stock="7S 6S 5S 4S 3S 2S AS")), []
    for _ in range(5):
        round = make_move(round, 0, Flip(), 0)
        shown.append(round.hands[0].waste[-1:])
    assert shown == [("3S",), ("6S",), ("7S",), (), ("3S",)]


def test_a_flip_with_no_stock_and_no_waste_is_refused():
    assert make_move(position(hand()), 0, Flip(), 0) is Illegal.NOTHING_TO_FLIP


def test_a_rotation_restores_the_order_and_sends_the_top_card_to_the_bottom():
    rotated = rotate(position(hand(stock="5S 4S", waste="AS 2S 3S")), 0).hands[0]
    assert (rotated.stock, rotated.waste) == (("AS", "5S", "4S", "3S", "2S"), ())


@pytest.mark.parametrize(
    ("card", "aimed", "after"),
    [
        ("5H", None, "3S 5H 4H"),
        ("5H", 2, "3S 4H 5H"),
        ("5H", 0, "3S 5H 4H"),
        ("5H", 9, "3S 5H 4H"),
        ("5H", -1, "3S 5H 4H"),
        ("AH", 1, "3S 4H 4H AH"),
    ],
)
def test_a_card_goes_to_the_pile_aimed_at_if_that_takes_it_else_the_oldest(card, aimed, after):
    assert tops(play(position(hand(waste=card), tops="3S 4H 4H"), card, "f", aimed)) == after


@pytest.mark.parametrize(
    ("card", "to", "after"),
    [("8H", "w1", "9S|9C 8H 7S||KD"), ("9S", "w2", "|9C|9S 8H 7S|KD"), ("7S", "w2", "9S 8H|9C|7S|KD")],
)
def test_a_run_moves_from_any_depth(card, to, after):
    assert work(play(position(hand(work="9S 8H 7S|9C||KD")), card, to)) == after


@pytest.mark.parametrize(
    ("card", "to", "rules", "reason"),
    [
        ("8H", "f", {}, Illegal.ONE_CARD_ONLY),
        ("8H", "w1", {"move_runs": False}, Illegal.ONE_CARD_ONLY),
        ("8H", "w0", {}, Illegal.DOES_NOT_FIT),
        ("9C", "w1", {}, Illegal.DOES_NOT_FIT),
        ("8C", "w1", {}, Illegal.DOES_NOT_FIT),
        ("KD", "w3", {}, Illegal.DOES_NOT_FIT),
        ("8C", "f", {}, Illegal.DOES_NOT_FIT),
        ("8C", "w4", {}, Illegal.NO_SUCH_PILE),
        ("8C", "w2", {"fill": "nertz"}, Illegal.NERTZ_CARD_ONLY),
        ("AH", "f", {}, Illegal.NOT_YOURS_TO_PLAY),
        ("AD", "f", {}, Illegal.NOT_YOURS_TO_PLAY),
        ("AC", "f", {}, Illegal.NOT_YOURS_TO_PLAY),
        ("AC", "w9", {}, Illegal.NOT_YOURS_TO_PLAY),
    ],
)
def test_an_illegal_play_is_refused_with_its_reason(card, to, rules, reason):
    cards = hand(nertz="AH KD", work="9S 8H 7S|9C||AS", stock="AD", waste="AC 8C")
    assert play(position(cards, tops="7H", **rules), card, to) is reason


def test_with_fill_nertz_a_space_takes_the_nertz_card_and_then_anything():
    round = play(position(hand(nertz="KD", waste="4C"), fill="nertz"), "KD", "w0")
    assert work(play(round, "4C", "w1")) == "KD|4C||"


def test_a_call_needs_an_empty_nertz_pile_and_ends_the_round_for_everybody():
    round = position(hand(nertz="AS", waste="2S"), hand(nertz="AH"))
    assert make_move(round, 0, Call(), 0) is Illegal.NERTZ_PILE_NOT_EMPTY
    called = make_move(play(play(round, "AS", "f"), "2S", "f"), 0, Call(), 0)
    assert (called.end, called.caller) == ("called", 0)
    assert play(called, "AH", "f", seat=1) is Illegal.ROUND_OVER
    assert play(stall(round), "AS", "f") is Illegal.ROUND_OVER


@pytest.mark.parametrize("to", ["f", "w0"])
def test_with_an_automatic_call_the_last_nertz_card_is_the_call(to):
    assert play(position(hand(nertz="AS"), call="auto"), "AS", to).caller == 0


def test_the_second_card_in_a_race_goes_back_unless_another_pile_takes_it():
    rivals = hand(nertz="5H"), hand(nertz="5H")
    assert play(play(position(*rivals, tops="4H"), "5H", "f", 0), "5H", "f", 0, seat=1) is Illegal.LOST_RACE
    assert tops(play(play(position(*rivals, tops="4H 4H"), "5H", "f", 0), "5H", "f", 0, seat=1)) == "5H 5H"


def test_a_dead_heat_counts_under_a_covered_card_and_opens_no_new_window():
    round = position(hand(nertz="6H 5H"), hand(nertz="5H"), hand(nertz="5H"), tops="4H", dead_heat_ms=150)
    round = play(play(round, "5H", "f", t=1000), "6H", "f", t=1100)
    shared = play(round, "5H", "f", seat=1, t=1150)
    assert (tops(shared), shared.hands[1].nertz, score(shared, 1).played, shared.lull.since) == ("6H", (), 1, 1150)
    assert play(shared, "5H", "f", seat=2, t=1151) is Illegal.LOST_RACE
