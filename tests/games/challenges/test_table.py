"""How the live table treats an entrant who goes away."""

from games.engine.rules import Rules
from games.live import entries as e
from games.live import protocol as p
from games.live.deadlines import COUNTDOWN_MS, INTERRUPTION_MS
from tests.games.live.tables import ANN, BOT, HOPELESS, WINNING, Driver

DAY_MS = 86_400_000


def attempt(rounds=2, closes_at=3 * DAY_MS):
    rules = Rules(nertz_size=5, target=500, max_rounds=rounds)
    return Driver.playing(ANN, BOT, kind="challenge", rules=rules, deal=[WINNING, HOPELESS], closes_at=closes_at)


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


def test_the_deadline_ends_a_round_in_play_and_a_tie_gets_no_further_round():
    table = attempt(rounds=1, closes_at=10_000)
    table.wait(10_000)
    assert table.view.phase == "finished" and [seat.total for seat in table.view.seats] == [-10, -10]
