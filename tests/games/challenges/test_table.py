"""How the live table treats an entrant who goes away."""

from games.engine.rules import Rules, for_rounds
from games.live import entries as e
from games.live import protocol as p
from games.live.deadlines import COUNTDOWN_MS, GRACE_MS, INTERRUPTION_MS
from tests.games.live.tables import ANN, BOT, HOPELESS, WINNING, Driver

DAY_MS = 86_400_000


def attempt(rounds=2, closes_at=3 * DAY_MS):
    terms = {"rules": for_rounds(Rules(nertz_size=5), rounds), "fixed_rounds": True, "closes_at": closes_at}
    return Driver.playing(ANN, BOT, kind="challenge", deal=[WINNING, HOPELESS], **terms)


def test_an_interrupted_round_waits_covered_without_a_stand_in_and_goes_on():
    table = attempt()
    table.play(ANN, "AS")
    table.disconnect(ANN)
    table.wait(INTERRUPTION_MS - 1)
    assert table.view.phase == "paused" and table.view.seats[0].bot is None
    assert all(hand.top is None and not any(hand.work) for hand in table.view.hands)
    table.connect(ANN)
    table.wait(COUNTDOWN_MS)
    assert (table.view.phase, table.view.t, table.view.hands[0].top) == ("playing", 0, "2S")


def test_after_ten_minutes_it_is_scored_as_it_stands():
    table = attempt()
    table.play(ANN, "AS")
    table.disconnect(ANN)
    table.wait(INTERRUPTION_MS)
    assert (table.view.phase, table.view.seats[0].total) == ("scores", 1 - 2 * 4)


def test_an_entrant_may_leave_between_rounds_and_come_back_another_day():
    table = attempt()
    table.call_nertz(ANN)
    table.leave(ANN)
    table.wait(2 * DAY_MS)
    table.connect(ANN)
    table.wait(INTERRUPTION_MS)
    assert table.count(e.Dealt) == 1
    table.send(ANN, p.Ready(1))
    table.wait(COUNTDOWN_MS)
    table.call_nertz(ANN)
    assert (table.view.ending, table.view.seats[0].total) == ("played", 10)


def test_a_round_that_was_dealt_before_the_deadline_is_played_out_and_no_other_is_dealt():
    table = attempt(closes_at=15_000)
    table.wait(20_000)
    table.call_nertz(ANN)
    assert (table.view.ending, table.view.results[0].caller, table.count(e.Dealt)) == ("expired", 0, 1)


def test_the_grace_ends_a_round_that_is_still_open_and_a_tie_gets_no_further_round():
    table = attempt(rounds=1, closes_at=10_000)
    table.wait(10_000)
    table.disconnect(ANN)
    table.wait(GRACE_MS - COUNTDOWN_MS - 1)
    assert table.view.phase == "paused"
    table.wait(1)
    assert table.view.phase == "finished" and [seat.total for seat in table.view.seats] == [-10, -10]


def test_the_table_names_no_winner_because_the_other_entrants_decide_that():
    table = attempt(rounds=1)
    table.call_nertz(ANN)
    assert (table.view.winner, table.view.verdict.places, table.view.fixed_rounds) == (None, (None, None), True)


def test_time_away_is_kept_with_the_countdowns_after_it_unless_the_server_was_at_fault():
    table = attempt()
    for lapsed, away_ms in [(False, 20_000), (True, 50_000), (False, 7000)]:
        table.play(ANN, "KH")
        table.disconnect(ANN, lapsed=lapsed)
        table.wait(away_ms)
        table.connect(ANN)
        table.wait(COUNTDOWN_MS)
    assert table.table.away_ms == 27_000 + 2 * COUNTDOWN_MS


def test_time_away_before_any_card_is_shown_is_free():
    table = Driver(ANN, BOT, kind="challenge", auto_start=True)
    table.connect(ANN)
    table.disconnect(ANN)
    table.wait(60_000)
    table.connect(ANN)
    table.wait(COUNTDOWN_MS)
    assert (table.view.phase, table.table.away_ms) == ("playing", 0)
