import pytest

from games.engine.moves import Call
from games.engine.round import make_move
from games.engine.rules import PRESETS, Rules, describe, for_rounds, name_of
from games.engine.scoring import Result, Score, result, winner
from tests.games.engine.positions import hand, play, position


def rounds(*points):
    return [Result("called", 0, tuple(Score(0, 0, 0, each) for each in round)) for round in points]


def test_a_round_scores_cards_played_less_the_penalty_plus_the_bonuses():
    rules = {"penalty": 3, "call_bonus": 10, "king_bonus": 5}
    round = position(hand(nertz="KH QH"), hand(nertz="2C 3C"), tops="JH", **rules)
    called = make_move(play(play(round, "QH", "f"), "KH", "f"), 0, Call(), 0)
    assert result(called) == Result("called", 0, (Score(2, 0, 15, 17), Score(0, 2, 0, -6)))


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ([], None),
        ([(49, 10)], None),
        ([(50, 10)], 0),
        ([(40, 30), (12, 25)], 1),
        ([(50, 50)], None),
        ([(50, 50), (-3, -1)], None),
        ([(50, 50), (-3, 0)], 1),
        ([(1, 2), (1, 2), (-9, -9)], 1),
        ([(1, 1), (1, 1), (1, 1)], None),
        ([(1, 1), (1, 1), (1, 1), (2, 1)], 0),
    ],
)
def test_the_one_highest_total_wins_at_the_target_or_the_last_round(points, expected):
    assert winner(Rules(target=50, max_rounds=3), rounds(*points)) == expected


def test_rules_are_named_and_put_in_words():
    assert [name_of(rules) for rules in PRESETS.values()] == list(PRESETS)
    assert name_of(Rules(target=30)) == "House rules"
    short = for_rounds(Rules(), 3)
    assert (name_of(short, fixed_rounds=True), describe(short, fixed_rounds=True)) == ("Classic", ["3 rounds"])
    assert describe(PRESETS["Strict 150"]) == ["Play to 150", "Only a work pile’s top card moves"]
