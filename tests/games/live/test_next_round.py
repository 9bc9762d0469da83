"""Latecomers, sitting out, the last round and head starts, on the table's state machine."""

from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.engine.moves import Flip, Illegal
from games.engine.record import read_record, write_record
from games.engine.replay import outcome
from games.engine.rules import Rules
from games.live import decide
from games.live import entries as e
from games.live import protocol as p
from games.live.deadlines import COUNTDOWN_MS, READY_MS, STAND_IN_MS
from games.live.head_starts import evened_size
from games.live.history import history
from games.live.protocol import Denied
from tests.games.live.tables import ANN, BEN, BOT, CAT, WINNING, Driver

DAN = e.Person(4, "Dan")
LONG = Rules(nertz_size=5)


def playing(*players, size=None, rules=LONG, **options):
    table = Driver(*players, size=size, rules=rules, deal=[WINNING] * 4, **options)
    for person in players:
        if isinstance(person, e.Person):
            table.connect(person)
    table.send(players[0], p.Start())
    table.wait(COUNTDOWN_MS)
    return table


def deal_again(table, *people):
    for person in people:
        assert table.send(person, p.Ready(table.table.number)) is None
    table.wait(COUNTDOWN_MS)
    assert table.view.phase == "playing"


def piles(table):
    return [hand.nertz for hand in table.view.hands]


def replayed(table):
    return outcome(read_record(write_record(history(table.log).record())))


def test_a_latecomer_takes_a_free_seat_and_has_cards_from_the_next_round():
    table = playing(ANN, BOT, size=3)
    assert (table.sit(BEN), table.connect(BEN), table.view.absent, piles(table)) == (None, None, (2,), [5, 5, 0])
    for command in (p.Flip(1), p.Call(1), p.Stuck(1)):
        assert table.send(BEN, command) is Illegal.SITTING_OUT
    table.call_nertz(ANN)
    assert ([seat.total for seat in table.view.seats], table.view.results[0].absent) == ([5, -10, 0], (2,))
    assert table.send(BEN, p.SitOut()) is Denied.NOT_DEALT_IN_YET
    deal_again(table, ANN, BEN)
    table.call_nertz(BEN)
    assert [round["scores"] for round in replayed(table)["rounds"]] == [[5, -10, 0], [-10, -10, 5]]
    assert (table.sit(CAT), table.view.seats[1].successor) == (None, "Cat")


def test_a_latecomer_who_leaves_before_a_deal_frees_the_seat():
    table = playing(ANN, BOT, size=4)
    for person in (BEN, CAT):
        table.sit(person)
    table.leave(BEN)
    assert ([seat.name for seat in table.view.seats], table.sit(DAN)) == (["Ann", "Bot", "Cat"], None)


def test_a_latecomer_who_was_never_dealt_in_takes_no_place_although_0_is_the_best_total():
    table = playing(ANN, BOT, size=3, head_starts=(None, 6))
    table.sit(BEN)
    table.send(ANN, p.SetLastRound(1))
    table.do(lambda _, at: e.Stalled(at))
    assert (table.view.winner, table.view.verdict.places, len(table.view.verdict.people)) == (0, (1, 2), 1)
    assert (replayed(table)["winner"], replayed(table)["totals"]) == (0, [-10, -12])


def test_a_seat_sits_out_until_it_asks_and_holds_up_neither_a_deal_nor_a_vote():
    table = playing(ANN, BEN, CAT)
    assert table.send(CAT, p.SitOut()) is Denied.NOT_NOW
    table.call_nertz(ANN)
    assert (table.send(CAT, p.SitOut()), table.send(BEN, p.SitOut())) == (None, Denied.TOO_FEW_DECKS)
    deal_again(table, ANN, BEN)
    for person in (ANN, BEN):
        table.turn_over(person)
        table.send(person, p.Stuck(2))
    assert table.view.jam.warning_ms is not None and 2 not in table.view.jam.may_vote
    table.call_nertz(BEN)
    deal_again(table, ANN, BEN)
    assert (piles(table), table.send(CAT, p.SitOut(out=False))) == ([5, 5, 0], None)
    table.call_nertz(BEN)
    deal_again(table, ANN, BEN, CAT)
    assert (table.view.absent, table.view.seats[2].total) == ((), -10)


def test_somebody_who_sits_out_may_be_away_and_no_bot_plays_for_them():
    table = playing(ANN, BEN, CAT, rules=Rules(nertz_size=5, max_rounds=2))
    table.call_nertz(CAT)
    table.send(CAT, p.SitOut())
    deal_again(table, ANN, BEN)
    table.disconnect(CAT)
    table.wait(STAND_IN_MS)
    assert (table.count(e.Absent), table.table.bots, table.table.needs_bots) == (1, [], False)
    assert table.do(partial(decide.bot_move, seat=2, round=2, action=0, move=Flip())) is Denied.NOT_IN_CONTROL
    table.call_nertz(ANN)
    cat = table.view.verdict.of(CAT.id)
    assert (table.view.winner, cat.result, cat.left) == (2, "won", False)


def test_somebody_who_sat_out_most_rounds_neither_wins_nor_loses():
    table = playing(ANN, BEN, CAT, rules=Rules(nertz_size=5, max_rounds=3))
    table.send(CAT, p.Flip(1))
    table.call_nertz(ANN)
    table.send(CAT, p.SitOut())
    for _ in range(2):
        deal_again(table, ANN, BEN)
        table.call_nertz(ANN)
    assert [person.result for person in table.view.verdict.people] == ["won", "lost", "partial"]


def test_bots_play_only_one_round_by_themselves():
    table = playing(ANN, BOT, BOT)
    table.call_nertz(ANN)
    table.send(ANN, p.SitOut())
    table.wait(COUNTDOWN_MS)
    assert (table.view.round, table.view.absent) == (2, (0,))
    table.do(lambda _, at: e.Stalled(at))
    table.wait(2 * READY_MS)
    assert (table.view.phase, table.view.seats[0].sits_out) == ("scores", False)


def test_everybody_is_dealt_in_if_a_round_would_have_one_deck():
    table = playing(ANN, BEN, size=3)
    table.call_nertz(ANN)
    table.sit(CAT)
    assert table.send(BEN, p.SitOut()) is None
    table.leave(CAT)
    deal_again(table, ANN, BEN)
    assert (piles(table), table.view.seats[1].sits_out) == ([5, 5], False)


def test_the_host_names_the_last_round_and_can_take_that_back():
    table = playing(ANN, BEN)
    assert table.send(BEN, p.SetLastRound(1)) is Denied.NOT_HOST
    table.send(ANN, p.SetLastRound(1))
    assert (table.view.rules.max_rounds, table.view.cut_short, table.table.agreed_rules) == (1, True, LONG)
    table.send(ANN, p.SetLastRound(None))
    assert (table.view.rules, table.view.cut_short) == (LONG, False)
    table.call_nertz(ANN)
    assert (table.send(ANN, p.SetLastRound(1)), table.send(ANN, p.SetLastRound(2))) == (Denied.WRONG_ROUND, None)
    deal_again(table, ANN, BEN)
    table.call_nertz(BEN)
    assert table.view.phase == "scores", "The lead is shared, so play goes on."
    deal_again(table, ANN, BEN)
    table.call_nertz(BEN)
    assert table.view.winner == replayed(table)["winner"] == 1


def test_a_head_start_is_set_between_rounds_and_the_handicap_adds_to_it():
    table = playing(ANN, BEN, rules=Rules(nertz_size=9, handicap=True), head_starts=(5,))
    assert (piles(table), table.view.head_starts_text) == ([5, 9], ("Head start: Ann (5 cards)",))
    assert table.send(ANN, p.SetHeadStarts((6,))) is Denied.NOT_NOW
    table.call_nertz(ANN)
    assert table.send(ANN, p.SetHeadStarts((5, 5, 5))) is Denied.NO_SUCH_SEAT
    table.send(BEN, p.Ready(1))
    table.wait(READY_MS - 1)
    table.send(ANN, p.SetHeadStarts((7, 20)))
    assert table.view.wait_ms == READY_MS
    deal_again(table, ANN)
    assert piles(table) == [8, 20]


def test_even_it_out_follows_the_scores_of_those_who_played():
    table = playing(ANN, BEN, size=3, rules=Rules(), head_starts=(5,), even_out=True)
    table.sit(CAT)
    table.call_nertz(ANN)
    ann, ben, cat = table.table.next_nertz_sizes
    assert ann > 13 > ben and cat == 13


@given(st.integers(5, 20), st.floats(-200, 200), st.integers(-900, 900), st.integers(0, 50), st.integers(0, 50))
def test_even_it_out_stays_in_range_and_never_favors_the_better_seat(usual, edge, lead, quicker, further):
    assert 5 <= evened_size(usual, edge, lead) <= evened_size(usual, edge + quicker, lead + further) <= 20


@pytest.mark.parametrize("command", [p.SitOut(), p.SetHeadStarts((5,)), p.SetLastRound(1)])
def test_a_ranked_table_has_none_of_this(command):
    table = Driver(ANN, BEN, kind="ranked")
    table.connect(ANN)
    assert table.send(ANN, command) is Denied.NOT_AT_THIS_TABLE


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from([ANN, BEN, CAT, DAN]), st.integers(0, 9)), min_size=20, max_size=60))
def test_whoever_comes_and_goes_the_record_replays_to_the_tables_totals(steps):
    table = playing(ANN, BOT, size=5, rules=Rules(nertz_size=6, handicap=True, max_rounds=6), even_out=True)
    for person, step in steps:
        number = table.table.number
        commands = [p.SitOut(), p.SitOut(out=False), p.Flip(number), p.SetLastRound(number), p.SetHeadStarts((7, 9))]
        if step < len(commands):
            table.send(person, commands[step])
        elif step == 5:
            table.leave(person)
        elif step < 8:
            table.sit(person)
            table.connect(person)
        elif table.table.stage == "playing":
            table.do(lambda _, at: e.Stalled(at))
        else:
            table.send(person, p.Ready(number))
            table.wait(READY_MS + COUNTDOWN_MS)
        assert len(table.view.hands) == len(table.view.seats) >= len(table.view.absent) + 2
    result = replayed(table)
    assert result["totals"] == list(table.table.totals)
    assert (result["winner"] is not None) == (table.view.ending == "played")


@pytest.mark.parametrize("even_out", [False, True])
def test_a_latecomer_does_not_inherit_the_pile_of_the_bot_that_they_replace(even_out):
    table = playing(ANN, BOT, rules=Rules(), head_starts=(5, 20), even_out=even_out)
    table.sit(BEN)
    table.call_nertz(ANN)
    deal_again(table, ANN)
    assert (table.view.seats[1].name, piles(table)[1]) == ("Ben", 13)


def pair_and_two_singles(**options):
    table = Driver(ANN, BEN, CAT, partners={ANN.id: DAN}, auto_start=True, deal=[WINNING] * 3, **options)
    for person in (ANN, BEN, CAT, DAN):
        table.connect(person)
    table.wait(COUNTDOWN_MS)
    return table


def test_a_pair_sits_out_together_and_either_asks_to_be_dealt_in():
    table = pair_and_two_singles(rules=LONG)
    table.call_nertz(BEN)
    assert table.send(DAN, p.SitOut()) is None
    deal_again(table, BEN, CAT)
    assert table.send(ANN, p.Flip(2)) is table.send(DAN, p.Flip(2)) is Illegal.SITTING_OUT
    assert (piles(table), table.send(ANN, p.SitOut(out=False))) == ([0, 5, 5], None)
    table.call_nertz(CAT)
    deal_again(table, ANN, BEN, CAT, DAN)
    table.call_nertz(DAN)
    assert [round["scores"][0] for round in replayed(table)["rounds"]] == [-10, 0, 5]


def test_a_pair_shares_one_head_start():
    table = pair_and_two_singles(rules=Rules(), head_starts=(5,))
    assert (piles(table), table.view.head_starts_text) == ([5, 13, 13], ("Head start: Ann & Dan (5 cards)",))
    table.call_nertz(DAN)
    assert replayed(table)["totals"] == [seat.total for seat in table.view.seats] == [5, -26, -26]
