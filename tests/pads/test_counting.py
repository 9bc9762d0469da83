from pathlib import Path

import pytest
from django.core.exceptions import ValidationError

from games.engine import scoring
from games.engine.cards import KING, RANK
from games.engine.record import read_record
from games.engine.replay import replay
from games.engine.rules import CLASSIC, PRESETS, Rules
from pads import counting
from pads.counting import Count, Counted
from tests.pads.steps import NAMES, counted

DEMON = PRESETS["Racing Demon"]
FOLDER = Path(__file__).parents[1] / "games/engine/records"
RECORDS = [path for path in sorted(FOLDER.glob("*.json")) if "outcome" not in path.name]


def test_counting_the_cards_of_recorded_rounds_is_allowed_and_gives_the_engines_scores():
    checked = 0
    for record in (read_record(path.read_bytes()) for path in RECORDS):
        rounds = [replayed.last for replayed in replay(record) if replayed.last.end != "open"]
        if record.version > 1 or record.rules.dead_heat_ms:  # neither happens on a pad
            continue
        entered = [
            Counted(
                "",
                tuple(Count(len(h.played), len(h.nertz), sum(RANK[c] == KING for c in h.played)) for h in round.hands),
                round.caller,
                stalled=round.caller is None,
            )
            for round in rounds
        ]
        counting.check(record.rules, entered, [seat.name for seat in record.seats])
        assert counting.results_of(record.rules, entered, len(record.seats)) == list(map(scoring.result, rounds))
        checked += len(rounds)
    assert checked >= 5


@pytest.mark.parametrize(
    ("counts", "more", "points"),
    [
        ([(20, 0, 1), (12, 3, 0)], {}, [35, 9]),
        ([(20, 0, 1), (12, 0, 0)], {"caller": 1}, [25, 22]),
        ([(20, 0, 1), (12, 3, 0)], {"stalled": True}, [25, 9]),
        ([(2, 9), None, (12, 3)], {}, [-7, 0, 9]),
    ],
)
def test_the_bonuses_go_to_the_caller_and_for_kings(counts, more, points):
    [result] = counting.results_of(DEMON, [counted(1, counts, **more)], len(counts))
    assert [score.points for score in result.scores] == points


@pytest.mark.parametrize(
    ("rules", "counts", "more", "reason"),
    [
        (CLASSIC, [(5, 0), (5, 14)], {}, "Bob can’t have 14 left in round 1: that nertz pile started with 13."),
        (CLASSIC, [(45, 8), (5, 0)], {}, "Ann can’t have 45 played and 8 left in round 1: a deck has 52 cards."),
        (CLASSIC, [(-1, 0), (5, 1)], {}, "a negative number"),
        (CLASSIC, [(5, 0), None], {}, "at least two players"),
        (CLASSIC, [(5, 0)] * 4, {}, "more players than the pad has"),
        (CLASSIC, [(5, 0), (5, 1)], {"caller": 1}, "must have no cards left"),
        (DEMON, [(5, 0), (5, 0)], {}, "Choose who called"),
        (DEMON, [(40, 0, 5), (40, 1, 0)], {}, "a deck has 4"),
        (DEMON, [(1, 0, 2), (40, 1, 0)], {}, "more kings than cards played"),
        (DEMON, [(50, 0, 1), (9, 1, 0)], {}, "only 48 other cards"),
        (DEMON, [(10, 0, 1), (9, 1, 1)], {}, "would need 26 played, but has 19"),
    ],
)
def test_an_impossible_number_is_refused_with_the_reason(rules, counts, more, reason):
    with pytest.raises(ValidationError) as refusal:
        counting.check(rules, [counted(1, counts, **more)], NAMES)
    assert reason in refusal.value.messages[0]


def test_a_handicap_lets_only_an_earlier_caller_have_more_cards_left():
    rules, second = Rules(handicap=True), counted(2, [(1, 14), (9, 0)])
    counting.check(rules, [counted(1, [(9, 0), (5, 5)]), second], NAMES)
    with pytest.raises(ValidationError, match="Ann can’t have 14 left in round 2"):
        counting.check(rules, [counted(1, [(9, 5), (5, 0)]), second], NAMES)
