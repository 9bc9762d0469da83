import re
from copy import deepcopy
from itertools import pairwise
from random import Random

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from games.engine.cards import DECK, RANK, builds_on, follows, shuffled_deck
from games.engine.hand import Hand
from games.engine.moves import Illegal
from games.engine.round import deal, make_move, rotate
from games.engine.view import covered_view, round_view, stock_view
from tests.games.engine.play import any_move, any_rules, seeds

games = given(rules=any_rules, seats=st.integers(2, 8), seed=seeds)


def attempts(rules, seats, seed, count=250):
    chance = Random(seed)
    round = deal(rules, [shuffled_deck(chance) for _ in range(seats)])
    for t in range(0, count * 40, 40):
        seat = chance.randrange(seats)
        move = any_move(round, seat, chance)
        yield round, seat, move, t
        after = make_move(round, seat, move, t)
        round = round if isinstance(after, Illegal) else after
        round = rotate(round, t) if chance.random() < 0.01 else round


@settings(max_examples=30)
@games
def test_every_deck_keeps_its_52_cards_and_every_pile_its_order(rules, seats, seed):
    for round, *_ in attempts(rules, seats, seed):
        landings = [landing for pile in round.foundations for landing in pile]
        for seat, hand in enumerate(round.hands):
            held = [*hand.nertz, *hand.stock, *hand.waste, *(card for pile in hand.work for card in pile)]
            assert sorted([*held, *hand.played]) == sorted(DECK)
            landed = {landing.card for landing in landings if landing.seat == seat}
            assert landed <= set(hand.played) if rules.dead_heat_ms else landed == set(hand.played)
            assert all(builds_on(upper, lower) for pile in hand.work for lower, upper in pairwise(pile))
        for pile in round.foundations:
            assert RANK[pile[0].card] == 1
            assert all(follows(upper.card, lower.card) for lower, upper in pairwise(pile))


@settings(max_examples=10)
@games
def test_a_refused_move_changes_nothing_and_an_accepted_one_only_the_movers_hand(rules, seats, seed):
    for round, seat, move, t in attempts(rules, seats, seed, count=80):
        before = deepcopy(round)
        after = make_move(round, seat, move, t)
        assert round == before
        if not isinstance(after, Illegal):
            assert after != before
            assert all(after.hands[other] == before.hands[other] for other in range(seats) if other != seat)


@settings(max_examples=20)
@games
def test_the_public_view_holds_no_face_down_card(rules, seats, seed):
    def cards_in(view):
        return set(re.findall(r'"(\w\w)"', msgspec.json.encode(view).decode())) & set(DECK)

    for round, seat, *_ in attempts(rules, seats, seed):
        hand = round.hands[seat]
        assert not cards_in(round_view(round).hands[seat]) & {*hand.nertz[:-1], *hand.stock}
        assert not cards_in(covered_view(round))


@given(seed=seeds, flip=st.integers(1, 3), actions=st.lists(st.sampled_from("ffffpr"), max_size=60))
def test_the_view_of_a_stock_names_exactly_the_cards_that_have_been_turned_up(seed, flip, actions):
    hand, turned_up = Hand.deal(shuffled_deck(Random(seed))[:24], 5, 4), set()
    for action in actions:
        if action == "f":
            hand = hand.flip(flip)
        elif action == "r":
            hand = hand.rotate()
        elif hand.waste:
            _, hand = hand.lift(hand.waste[-1])
        turned_up.update(hand.waste)
        assert stock_view(hand) == tuple(card if card in turned_up else None for card in hand.stock)
