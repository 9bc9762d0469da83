from msgspec.structs import replace

from games.engine.jam import PATIENCE_MS, WARNING_MS
from games.engine.moves import Play
from games.live import entries as e
from games.live import protocol as p
from games.live import public
from games.live.fold import apply
from games.live.protocol import Denied
from tests.games.engine.positions import hand, position
from tests.games.live.tables import ANN, BEN, BOT, HOPELESS, WAITING_ACE, WINNING, Driver


def vote(table, *people):
    for person in people:
        table.turn_over(person)
        assert table.send(person, p.Stuck(1)) is None


def test_stuck_may_be_pressed_only_after_turning_the_waste_over():
    table = Driver.playing(ANN, BEN)
    assert table.send(ANN, p.Stuck(1)) is Denied.NOT_STUCK_YET
    vote(table, ANN)
    assert table.view.jam == p.JamView(may_vote=(0,), votes=(0,), warning_ms=None, jams=0)


def test_when_all_who_are_connected_have_voted_a_warning_comes_and_then_a_rotation():
    table = Driver.playing(ANN, BEN)
    vote(table, ANN)
    table.disconnect(BEN)
    assert table.view.jam.warning_ms == WARNING_MS
    table.wait(WARNING_MS)
    assert (table.count(e.Rotated), table.view.jam) == (1, p.JamView((), (), None, jams=1))


def test_progress_cancels_the_warning_and_the_votes():
    table = Driver.playing(ANN, BEN, deal=[WINNING] * 2)
    vote(table, ANN, BEN)
    table.wait(WARNING_MS - 1)
    table.play(ANN, "AS")
    table.wait(PATIENCE_MS - 1)
    assert (table.count(e.Rotated), table.view.jam) == (0, p.JamView((), (), None, jams=0))


def test_the_table_jams_when_everybody_has_turned_their_waste_over_twice():
    table = Driver.playing(ANN, BEN)
    for person in ANN, ANN, ANN, BEN:
        table.turn_over(person)
    assert table.view.jam.warning_ms is None
    table.turn_over(BEN)
    assert table.view.jam.warning_ms == WARNING_MS


def test_the_third_jam_stalls_a_hopeless_round():
    table = Driver.playing(ANN, BEN, deal=[HOPELESS] * 2)
    table.wait(3 * (PATIENCE_MS + WARNING_MS))
    (result,) = table.view.results
    assert (table.count(e.Rotated), result.end, result.caller) == (2, "stalled", None)


def test_only_the_sixth_jam_stalls_while_a_card_in_a_stock_fits():
    table = Driver.playing(ANN, BEN, deal=[HOPELESS, WAITING_ACE])
    table.wait(6 * (PATIENCE_MS + WARNING_MS))
    assert (table.count(e.Rotated), table.view.phase) == (5, "scores")


def test_against_a_bot_votes_rotate_but_never_end_the_round():
    table = Driver.playing(ANN, BOT, deal=[HOPELESS] * 2)
    for _ in range(7):
        vote(table, ANN)
        table.wait(WARNING_MS)
    assert (table.count(e.Rotated), table.view.jam.jams, table.view.phase) == (7, 0, "playing")


def test_a_player_whose_last_waste_card_goes_to_a_work_pile_is_told_that_they_may_vote():
    before = replace(Driver.playing(ANN, BEN).table, round=position(hand(waste="5H"), hand(stock="9C")))
    entry = e.Moved(before.at, 0, Play("5H", "w0"))
    assert public.event(before, entry, apply(before, entry)).jam.may_vote == (0,)
