"""Random rules and random moves, legal and not, for property tests."""

from hypothesis import strategies as st

from games.engine.cards import DECK
from games.engine.moves import Call, Flip, Illegal, Play
from games.engine.round import make_move
from games.engine.rules import RANGES, Rules

any_rules = st.builds(
    Rules,
    **{name: st.integers(*bounds) for name, bounds in RANGES.items()},
    move_runs=st.booleans(),
    fill=st.sampled_from(["any", "nertz"]),
    call=st.sampled_from(["manual", "auto"]),
    handicap=st.booleans(),
)
seeds = st.integers(0, 2**32)


def any_move(round, seat, chance):
    """Mostly one that makes headway, so that rounds get to their end; often any at all."""
    hand = round.hands[seat]
    places = ["f", *(f"w{index}" for index in range(len(hand.work) + 1))]
    free = [*hand.nertz[-1:], *hand.waste[-1:], *(card for pile in hand.work for card in pile)]
    if chance.random() < 0.25:
        card = chance.choice(free if free and chance.random() < 0.7 else DECK)
        return chance.choice([Call(), *[Play(card, chance.choice(places), chance.choice([None, 0, 3]))] * 5])
    wishes = [Call(), *(Play(card, "f") for card in free), *(Play(card, to) for card in free[:1] for to in places)]
    return next((move for move in wishes if not isinstance(make_move(round, seat, move, 10**9), Illegal)), Flip())
