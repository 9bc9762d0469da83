from functools import partial

import pytest

from games.bots.profile import Profile
from games.engine.moves import Flip
from games.engine.rules import Rules
from games.live import decide
from games.live import entries as e
from games.live import protocol as p
from games.live.conduct import facts_of
from games.live.deadlines import ABANDON_MS, CONFIRM_MS, COUNTDOWN_MS, READY_MS, STAND_IN_MS, WAITING_ROOM_ABSENCE_MS
from games.live.history import history
from games.live.protocol import Denied
from tests.games.live.tables import ANN, BEN, BOT, CAT, WINNING, Driver


def names(driver):
    return [seat.name for seat in driver.view.seats]


def test_only_the_host_arranges_the_table_and_starts():
    table = Driver(ANN, size=3)
    table.connect(ANN)
    assert table.send(ANN, p.Start()) is Denied.TOO_FEW_PLAYERS
    table.sit(BEN)
    for command in p.Start(), p.AddBot(), p.Remove(0), p.SetRules(Rules(), 4), p.SetBot(0, Profile()):
        assert table.send(BEN, command) is Denied.NOT_HOST
    assert table.send(ANN, p.AddBot(Profile(7))) is None
    assert table.send(ANN, p.AddBot()) is table.sit(CAT) is Denied.TABLE_FULL
    assert table.send(ANN, p.SetRules(Rules(), 2)) is Denied.TOO_MANY_PLAYERS
    assert table.send(ANN, p.SetBot(1, Profile())) is table.send(ANN, p.Remove(5)) is Denied.NO_SUCH_SEAT
    assert table.send(ANN, p.Start()) is None
    assert (table.view.phase, len({seat.back for seat in table.view.seats})) == ("countdown", 3)
    assert table.send(ANN, p.SetRules(Rules(), 4)) is Denied.NOT_NOW


def test_a_removed_player_cannot_sit_down_again():
    table = Driver(ANN, BEN, size=4)
    table.send(ANN, p.Remove(1))
    assert (names(table), table.sit(BEN)) == (["Ann"], Denied.REMOVED)


def test_hosting_passes_to_somebody_who_is_here_and_a_long_absence_frees_the_seat():
    table = Driver(ANN, BEN, CAT, size=4)
    table.connect(CAT)
    table.wait(STAND_IN_MS)
    assert table.view.host == 2
    table.wait(WAITING_ROOM_ABSENCE_MS)
    assert (names(table), table.view.host) == (["Cat"], 0)


def test_a_host_who_is_off_sending_the_link_keeps_the_table():
    table = Driver(ANN, size=4)
    table.wait(ABANDON_MS - 1)
    table.connect(ANN)
    assert (table.view.phase, table.view.host) == ("waiting", 0)


def test_a_waiting_room_with_only_bots_closes():
    table = Driver(ANN, BOT)
    table.leave(ANN)
    assert table.view.ending == "abandoned"


def test_no_face_shows_before_go_or_in_a_pause():
    table = Driver(ANN, BOT, auto_start=True, deal=[WINNING] * 2)
    table.connect(ANN)
    assert (table.view.phase, table.view.hands[0].top, table.play(ANN, "AS")) == ("countdown", None, Denied.NOT_NOW)
    table.wait(COUNTDOWN_MS + 700)
    assert table.view.hands[0].top == "AS"
    table.send(ANN, p.Pause())
    table.wait(60_000)
    assert (table.view.phase, table.view.hands[0].top, table.play(ANN, "AS")) == ("paused", None, Denied.NOT_NOW)
    table.send(ANN, p.Resume())
    table.wait(COUNTDOWN_MS)
    assert (table.view.phase, table.view.t) == ("playing", 700)


def test_a_seat_has_one_controller_and_nobody_moves_anothers_cards():
    table = Driver.playing(ANN, BEN, BOT, deal=[WINNING] * 3)
    table.connect(ANN, "second tab")
    assert table.play(ANN, "AS") is Denied.NOT_IN_CONTROL
    assert table.play(CAT, "AS") is Denied.NOT_SEATED
    assert table.do(partial(decide.bot_move, seat=1, round=1, action=0, move=Flip())) is Denied.NOT_IN_CONTROL
    table.disconnect(ANN)
    table.connect(ANN, "third tab", if_vacant=True)
    assert table.view.seats[0].connection == "second tab"


def test_a_bots_move_is_made_once_however_many_hosts_send_it():
    table = Driver.playing(ANN, BOT)
    move = partial(decide.bot_move, seat=1, round=1, action=0, move=Flip())
    assert (table.do(move), table.do(move)) == (None, Denied.NOT_IN_CONTROL)


def test_a_bot_stands_in_after_thirty_seconds_and_the_player_takes_the_same_cards_back():
    table = Driver.playing(ANN, BEN)
    cards = table.view.hands[1]
    table.disconnect(BEN)
    table.wait(STAND_IN_MS - 1)
    assert table.view.seats[1].bot is None
    table.wait(1)
    assert table.view.seats[1].bot == Profile(BEN.level)
    table.wait(2000)
    table.connect(BEN)
    assert (table.view.seats[1].bot, table.view.hands[1]) == (None, cards)
    assert [conduct.stand_in_ms for conduct in facts_of(table.table).people] == [0, 2000]


def test_a_bot_stands_in_at_once_for_a_leaver_who_may_come_back_unless_removed():
    table = Driver.playing(ANN, BEN)
    table.leave(ANN)
    assert (table.view.seats[0].bot, table.view.host) == (Profile(ANN.level), 1)
    table.connect(ANN)
    assert table.send(ANN, p.Flip(1)) is None
    table.do(partial(decide.expel, user=ANN.id))
    assert (table.connect(ANN), table.view.seats[0].left) == (Denied.REMOVED, True)


def test_with_nobody_there_the_table_pauses_and_closes_after_half_an_hour():
    table = Driver.playing(ANN, BEN, BOT)
    table.disconnect(ANN)
    table.disconnect(BEN)
    table.wait(ABANDON_MS - 1)
    assert (table.view.phase, table.table.bots, table.table.needs_bots) == ("paused", [2], False)
    table.wait(1)
    assert (table.view.phase, table.view.ending) == ("finished", "abandoned")


def test_after_an_outage_the_clock_goes_on_from_the_last_move_and_the_others_get_their_thirty_seconds():
    table = Driver.playing(ANN, BEN)
    table.wait(900)
    table.send(ANN, p.Flip(1))
    table.now += 600_000
    table.log += [e.Away(table.now, seat, lapsed=True) for seat in (0, 1)]
    table.table = history(table.log).table
    table.wait(60_000)
    table.connect(ANN)
    table.wait(COUNTDOWN_MS)
    assert (table.view.phase, table.view.t, table.view.seats[1].bot) == ("playing", 900, None)


def test_the_next_round_starts_when_all_are_ready_or_soon_after_the_first_is():
    table = Driver.playing(ANN, BEN, deal=[WINNING] * 2, rules=Rules(nertz_size=5))
    table.call_nertz(ANN)
    table.send(ANN, p.Ready(1))
    table.send(BEN, p.Ready(1))
    assert (table.view.phase, table.view.round) == ("countdown", 2)
    table.wait(COUNTDOWN_MS)
    assert table.send(ANN, p.Flip(1)) is Denied.WRONG_ROUND
    table.call_nertz(ANN)
    table.wait(60_000)
    table.send(ANN, p.Ready(2))
    assert table.view.wait_ms == READY_MS
    table.wait(READY_MS)
    assert table.view.round == 3


def test_a_player_who_leaves_at_the_end_of_a_round_holds_nobody_up():
    table = Driver.playing(ANN, BEN, deal=[WINNING] * 2)
    table.call_nertz(BEN)
    table.send(ANN, p.Ready(1))
    table.leave(BEN)
    assert (table.view.phase, table.view.round) == ("countdown", 2)


def test_a_late_arrival_takes_a_bots_seat_at_the_next_deal():
    table = Driver.playing(ANN, BOT, deal=[WINNING] * 2)
    assert (table.sit(BEN), table.sit(BEN), table.sit(CAT)) == (None, Denied.ALREADY_SEATED, Denied.TABLE_FULL)
    assert table.connect(BEN) is Denied.NOT_SEATED
    table.call_nertz(ANN)
    table.send(ANN, p.Ready(1))
    assert (table.connect(BEN), names(table), table.table.bots) == (None, ["Ann", "Ben"], [])


@pytest.mark.parametrize(
    ("confirming", "phase", "ending"), [([ANN], "finished", "unconfirmed"), ([ANN, BEN], "playing", None)]
)
def test_a_ranked_match_is_dealt_only_if_everybody_confirms(confirming, phase, ending):
    table = Driver(ANN, BEN, BOT, kind="ranked")
    for person in confirming:
        table.connect(person)
        table.send(person, p.Ready(0))
    assert table.send(ANN, p.Pause()) is table.send(ANN, p.Start()) is table.sit(CAT) is Denied.NOT_AT_THIS_TABLE
    table.wait(CONFIRM_MS)
    assert (table.view.phase, table.view.ending) == (phase, ending)


@pytest.mark.parametrize(("lapsed", "ending"), [(False, "abandoned"), (True, "interrupted")])
def test_a_match_that_nobody_came_back_to_after_a_fault_was_not_abandoned(lapsed, ending):
    table = Driver.playing(ANN, BOT)
    table.disconnect(ANN, lapsed=lapsed)
    table.wait(ABANDON_MS)
    assert table.view.ending == ending


def test_a_ranked_match_that_all_have_left_closes_at_once():
    table = Driver(ANN, BEN, kind="ranked")
    for person in ANN, BEN:
        table.connect(person)
        table.send(person, p.Ready(0))
    table.leave(ANN)
    table.leave(BEN)
    assert table.view.ending == "abandoned"


@pytest.mark.parametrize(("going", "again"), [(decide.leave, None), (decide.expel, Denied.REMOVED)])
def test_somebody_who_waits_for_a_bots_seat_can_go_or_be_removed(going, again):
    table = Driver.playing(ANN, BOT)
    table.sit(BEN)
    assert table.do(partial(going, user=BEN.id)) is None
    assert (table.view.seats[1].successor, table.view.seats[1].bot, table.sit(BEN)) == (None, BOT.profile, again)


def test_a_ranked_match_in_which_nobody_moves_does_not_deal_for_ever():
    table = Driver(ANN, BEN, kind="ranked")
    for person in ANN, BEN:
        table.connect(person)
        table.send(person, p.Ready(0))
    table.wait(ABANDON_MS)
    assert (table.view.ending, table.view.round) == ("abandoned", 2)
