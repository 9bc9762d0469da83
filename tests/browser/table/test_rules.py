"""The browser's "does it fit" against the engine."""

import json
import subprocess
from pathlib import Path
from random import Random

import msgspec
import pytest

from games.engine.cards import shuffled_deck
from games.engine.moves import Flip, Illegal, Play
from games.engine.round import deal, make_move
from games.engine.rules import Rules
from games.engine.view import round_view, stock_view

RULES_JS = Path(__file__).parents[3] / "games/static/games/js/rules.js"
JUDGE = """
const cases = JSON.parse((await import("node:fs")).readFileSync(0));
const judge = ({position, moves, rules}) => moves.map((move) => after(position, move, rules, 0));
console.log(JSON.stringify(cases.map(judge)));
"""
HOUSES = [Rules(), Rules(move_runs=False, flip=1), Rules(fill="nertz", nertz_size=5, work_piles=6, flip=2)]


def position(round):
    seen = round_view(round)
    hand = msgspec.structs.asdict(seen.hands[0]) | {"faces": stock_view(round.hands[0])}
    return msgspec.json.decode(msgspec.json.encode({"hand": hand, "foundations": seen.foundations}))


def candidates(round, seat, chance):
    hand = round.hands[seat]
    cards = [*hand.nertz[-2:], *hand.waste[-2:], *(card for pile in hand.work for card in pile)]
    places = ["f", *(f"w{index}" for index in range(len(hand.work) + 1))]
    return [Flip(), *(Play(card, to, chance.randrange(8)) for card in cards for to in places)]


def predictable(before, move, after):
    """The engine's position, less what a browser cannot know: new faces, and the score."""
    if isinstance(after, Illegal):
        return None
    expected, old = position(after), position(before)["hand"]
    hand = expected["hand"]
    hand["points"] = old["points"]
    if 0 < hand["nertz"] < old["nertz"]:
        hand["top"] = "??"
    if isinstance(move, Flip) and old["stock"]:
        hand["waste"] = [card if card in old["waste"] + old["faces"] else "??" for card in hand["waste"]]
        hand["faces"] = old["faces"]
    return expected


def wire(move):
    return {"type": "flip"} if isinstance(move, Flip) else {"type": "play", **msgspec.structs.asdict(move)}


@pytest.mark.slow
@pytest.mark.parametrize("rules", HOUSES)
def test_the_browser_judges_every_move_as_the_engine_does(rules):
    chance = Random(3)
    round = deal(rules, [shuffled_deck(chance) for _ in range(2)])
    cases, expected, refusals = [], [], set()
    for turn in range(1200):
        seat = turn % 2
        moves = candidates(round, seat, chance)
        outcomes = [make_move(round, seat, move, turn) for move in moves]
        if seat == 0:
            cases.append({"position": position(round), "moves": [wire(move) for move in moves], "rules": rules})
            expected.append([predictable(round, *pair) for pair in zip(moves, outcomes, strict=True)])
            refusals |= {outcome for outcome in outcomes if isinstance(outcome, Illegal)}
        round = chance.choice([outcome for outcome in outcomes if not isinstance(outcome, Illegal)] or [round])

    script = RULES_JS.read_text(encoding="utf-8") + JUDGE
    node = ["node", "--input-type=module", "--eval", script]
    judged = subprocess.run(node, input=msgspec.json.encode(cases), capture_output=True, check=True).stdout

    assert json.loads(judged) == expected
    assert refusals >= {Illegal.DOES_NOT_FIT, Illegal.ONE_CARD_ONLY, Illegal.NOT_YOURS_TO_PLAY, Illegal.NO_SUCH_PILE}
    assert len(round.foundations) > 2
