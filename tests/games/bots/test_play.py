"""Whole rounds, under any rules."""

from collections import Counter
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from games.bots.bot import Bot
from games.bots.profile import Profile
from games.bots.styles import STYLES
from games.engine.cards import shuffled_deck
from games.engine.moves import FOUNDATIONS, Illegal, Play
from games.engine.round import deal, make_move
from games.engine.rules import RANGES, Rules
from games.engine.view import round_view
from games.live import entries as e
from games.live.simulation import cast_of, play_round, steps

pytestmark = pytest.mark.slow

any_rules = st.builds(
    Rules,
    move_runs=st.booleans(),
    fill=st.sampled_from(["any", "nertz"]),
    call=st.sampled_from(["manual", "auto"]),
    **{name: st.integers(*bounds) for name, bounds in RANGES.items()},
)
any_table = st.lists(
    st.builds(Profile, st.integers(1, 10), style=st.sampled_from(list(STYLES))), min_size=2, max_size=5
)
seeds = st.integers(0, 10**6).map(str)
quick = settings(max_examples=25, deadline=None, derandomize=True)


def choices(round, profiles, limit):
    """Plays on the engine alone. Yields each choice with its seat, its time and the round in which it was made."""
    bots = [Bot(profile, round.rules, seat, [0] * len(profiles), str(seat)) for seat, profile in enumerate(profiles)]
    actions, t = [0] * len(bots), 0
    for _ in range(limit):
        view = round_view(round)
        for bot in bots:
            bot.see(view, t, actions[bot.seat])
        bot = min(bots, key=lambda bot: bot.due)
        move = bot.act(t := bot.due)
        yield bot.seat, t, move, round
        if move and not isinstance(after := make_move(round, bot.seat, move, t), Illegal):
            round = after
            actions[bot.seat] += 1
        if round.end != "open":
            return


def dealt(rules, profiles, seed):
    shuffler = Random(seed)
    return deal(rules, [shuffled_deck(shuffler) for _ in profiles])


@quick
@given(any_rules, any_table, seeds)
def test_a_bot_breaks_no_house_rule_and_is_refused_only_by_the_foundations(rules, profiles, seed):
    for seat, t, move, round in choices(dealt(rules, profiles, seed), profiles, 500):
        if move and isinstance(after := make_move(round, seat, move, t), Illegal):
            assert move.to == FOUNDATIONS
            assert after in (Illegal.LOST_RACE, Illegal.DOES_NOT_FIT)


@quick
@given(any_rules, any_table, seeds, st.integers(1, 150))
def test_reshuffling_every_card_that_was_never_shown_changes_no_choice(rules, profiles, seed, count):
    first = dealt(rules, profiles, seed)
    played = list(choices(first, profiles, count))
    shuffler, hands = Random(seed), []
    for seat, hand in enumerate(first.hands):
        views = [round_view(round).hands[seat] for *_, round in played]
        shown = {card for view in views for card in (view.top, *view.waste)}
        hidden = [card for card in hand.nertz + hand.stock if card not in shown]
        swap = dict(zip(hidden, shuffler.sample(hidden, len(hidden)), strict=True))
        nertz, stock = (tuple(swap.get(card, card) for card in pile) for pile in (hand.nertz, hand.stock))
        hands.append(replace(hand, nertz=nertz, stock=stock))
    reshuffled = replace(first, hands=tuple(hands))

    assume(reshuffled != first)
    assert [choice[:3] for choice in choices(reshuffled, profiles, count)] == [choice[:3] for choice in played]


@quick
@given(any_rules, any_table, seeds)
def test_every_round_ends_and_no_bot_moves_cards_to_and_fro(rules, profiles, seed):
    layouts = Counter()
    for entry, table in steps(cast_of(profiles), rules, seed):
        if isinstance(entry, e.Moved) and isinstance(entry.move, Play):
            hand = table.round.hands[entry.seat]
            layouts[layout := (entry.seat, frozenset(hand.work), frozenset(hand.played))] += 1
            assert layouts[layout] <= 2, "only a move whose purpose a rival spoiled is taken back"
        if table.results:
            break
        assert table.seq < 20_000


def test_a_level_beats_one_three_below():
    for level in (4, 7, 10):
        profiles = [Profile(level), Profile(level - 3)] * 2
        scores = [play_round(profiles, seed=str(seed)).results[0].scores for seed in range(5)]
        assert sum(a.points + c.points - b.points - d.points for a, b, c, d in scores) / 10 > 6
