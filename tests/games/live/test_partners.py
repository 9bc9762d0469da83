"""Two people at one seat, on the virtual clock."""

from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.engine.moves import Illegal
from games.engine.record import read_record, write_record
from games.live import deadlines, decide, partners, public
from games.live import entries as e
from games.live import protocol as p
from games.live.fold import fold
from games.live.history import history
from games.live.protocol import Denied
from games.live.store import to_entry, to_row
from games.live.verdict import Result
from tests.games.live.tables import ANN, BEN, BOT, CAT, HOPELESS, WINNING, Driver

DAN = e.Person(4, "Dan", level=9)


def names(table):
    return [seat.name for seat in table.view.seats]


def ask(table, person, of):
    return table.do(partial(partners.ask, person=person, of=of.id))


def accept(table, person, asker):
    return table.do(partial(partners.accept, user=person.id, asker=asker.id))


def pair(table, host, first, second):
    return table.do(partial(partners.pair, user=host.id, first=first.id, second=second.id))


def split(table, person, partner):
    return table.do(partial(partners.split, user=person.id, partner=partner.id))


def playing_pair(deal=(WINNING, HOPELESS)):
    """Ann and Dan against Ben."""
    table = Driver(ANN, BEN, partners={ANN.id: DAN}, auto_start=True, deal=deal)
    table.connect(ANN)
    table.connect(BEN)
    assert table.view.phase == "waiting"  # for Dan too
    table.connect(DAN)
    table.wait(deadlines.COUNTDOWN_MS)
    return table


def test_one_asks_and_the_other_accepts_which_frees_a_seat():
    table = Driver(ANN, BEN, CAT)
    table.connect(BEN)
    assert accept(table, CAT, BEN) is Denied.NOT_ASKED
    ask(table, BEN, CAT)
    assert table.view.asks == (p.AskView("Ben", BEN.id, CAT.id),)
    assert accept(table, ANN, BEN) is Denied.NOT_ASKED
    accept(table, CAT, BEN)
    assert (names(table), table.view.asks) == (["Ann", "Cat & Ben"], ())
    assert [one.connection for one in table.view.seats[1].pair] == [None, "Ben"]
    assert table.sit(BEN) is Denied.ALREADY_SEATED
    assert ask(table, DAN, BEN) is ask(table, BEN, ANN) is Denied.HAS_A_PARTNER
    assert table.sit(DAN) is None


def test_two_who_ask_each_other_are_partners():
    table = Driver(ANN, BEN)
    ask(table, BEN, ANN)
    ask(table, ANN, BEN)
    assert names(table) == ["Ann & Ben"]


def test_a_request_ends_when_it_is_declined_or_withdrawn_or_can_no_longer_be_met():
    table = Driver(ANN, BEN)
    for answerer, remains in [(BEN, True), (ANN, False), (CAT, False)]:
        ask(table, CAT, ANN)
        table.do(partial(partners.drop_ask, user=answerer.id, asker=CAT.id))
        assert bool(table.view.asks) == remains
    ask(table, CAT, ANN)
    ask(table, DAN, ANN)
    accept(table, ANN, DAN)
    assert table.view.asks == ()


def test_nobody_has_more_than_a_few_requests_to_answer():
    table = Driver(ANN, BEN)
    answers = [ask(table, e.Person(10 + n, "Fan"), ANN) for n in range(partners.MAX_ASKS + 1)]
    assert answers == [None] * partners.MAX_ASKS + [Denied.TOO_MANY_ASKS]


def test_the_host_pairs_people_and_they_split_up_while_there_is_a_seat():
    table = Driver(ANN, BEN, CAT)
    assert pair(table, BEN, BEN, CAT) is Denied.NOT_HOST
    assert pair(table, ANN, BEN, DAN) is Denied.NOT_ASKED  # who is not even here
    pair(table, ANN, BEN, ANN)
    assert (names(table), table.view.host, table.view.host_user) == (["Ben & Ann", "Cat"], 0, ANN.id)
    assert table.send(BEN, p.Start()) is split(table, CAT, BEN) is Denied.NOT_HOST
    table.sit(DAN)
    assert split(table, BEN, ANN) is Denied.NO_SEAT_TO_SPLIT
    table.leave(DAN)
    split(table, BEN, ANN)
    assert names(table) == ["Ben", "Cat", "Ann"]
    assert len({seat.back for seat in table.view.seats}) == 3


def test_in_the_waiting_room_the_seat_stays_with_whoever_remains():
    table = Driver(ANN, BEN, partners={ANN.id: DAN, BEN.id: CAT})
    table.leave(BEN)
    table.send(ANN, p.Remove(user=DAN.id))
    assert (names(table), table.table.barred) == (["Ann", "Cat"], (DAN.id,))
    assert ask(table, DAN, CAT) is Denied.REMOVED


@pytest.mark.parametrize("kind", ["ranked", "ladder", "challenge"])
def test_only_a_hosted_table_has_partners(kind):
    assert ask(Driver(ANN, BOT, kind=kind), BEN, ANN) is Denied.NOT_AT_THIS_TABLE


def test_either_moves_and_a_move_that_the_partner_spoiled_is_no_lost_race():
    table = playing_pair()
    table.play(DAN, "AS")
    assert table.play(ANN, "AS") is Illegal.NOT_YOURS_TO_PLAY
    before = table.table
    table.play(DAN, "2S")
    assert public.event(before, table.log[-1], table.table).by == 1
    for card in ("3S", "4S", "5S"):
        table.play(ANN, card)
    table.send(DAN, p.Call(1))
    assert (table.view.results[0].caller, table.count(e.LostRace)) == (0, 0)

    record = read_record(write_record(history(table.log).record()))
    assert [seat.players or None for seat in record.seats] == [("Ann", "Dan"), None]
    assert [event.by for event in record.rounds[0].events] == [1, 1, 0, 0, 0, 1]


def test_each_has_one_controller_and_a_reload_leaves_the_partner_alone():
    table = playing_pair()
    table.connect(DAN, "Dan's tablet")
    assert table.play(DAN, "AS") is Denied.NOT_IN_CONTROL
    assert table.play(ANN, "AS") is None
    borrowed = partial(decide.seat_command, user=DAN.id, connection="Ann", command=p.Flip(1))
    assert table.do(borrowed) is Denied.NOT_IN_CONTROL


def test_a_stand_in_comes_only_when_both_are_away_and_goes_when_either_is_back():
    table = playing_pair()
    table.disconnect(ANN)
    table.wait(deadlines.STAND_IN_MS)
    assert (table.table.bots, table.view.host_user) == ([], DAN.id)
    table.disconnect(DAN)
    table.wait(deadlines.STAND_IN_MS - 1)
    assert table.table.bots == []
    table.wait(1)
    assert table.view.seats[0].bot.level == DAN.level
    table.connect(ANN)
    assert table.table.bots == []


def test_either_presses_stuck_for_the_seat():
    table = playing_pair((HOPELESS, HOPELESS))
    table.turn_over(ANN)
    table.turn_over(BEN)
    table.send(DAN, p.Stuck(1))
    table.send(ANN, p.Stuck(1))
    assert table.view.jam.votes == (0,)
    table.send(BEN, p.Stuck(1))
    assert table.view.jam.warning_ms is not None


def test_both_say_that_they_are_ready_unless_one_is_gone():
    table = playing_pair()
    table.call_nertz(ANN)
    table.send(BEN, p.Ready(1))
    table.send(ANN, p.Ready(1))
    assert (table.view.phase, table.view.seats[0].ready) == ("scores", False)
    table.leave(DAN)
    assert (table.view.phase, table.table.bots) == ("countdown", [])


def test_the_verdict_goes_by_what_each_of_them_did():
    for leaves, result in [(False, Result.WON), (True, Result.LOST)]:
        table = playing_pair()
        table.send(DAN, p.Flip(1))
        table.call_nertz(ANN)
        for person in (ANN, BEN, DAN):
            table.send(person, p.Ready(1))
        table.wait(deadlines.COUNTDOWN_MS)
        if leaves:
            table.leave(DAN)
        table.call_nertz(ANN)
        verdict = table.view.verdict
        assert (verdict.winner, verdict.of(ANN.id).result, verdict.of(DAN.id).result) == (0, Result.WON, result)


def test_a_latecomer_at_a_full_table_is_a_partner_from_the_next_round():
    table = Driver.playing(ANN, BEN, deal=(WINNING, HOPELESS))
    assert ask(table, BEN, ANN) is Denied.ALREADY_SEATED
    ask(table, DAN, ANN)
    accept(table, ANN, DAN)
    assert (table.view.seats[0].successor, table.connect(DAN)) == ("Dan", Denied.NOT_SEATED)
    assert ask(table, CAT, ANN) is Denied.HAS_A_PARTNER
    table.call_nertz(ANN)
    for person in (ANN, BEN):
        table.send(person, p.Ready(1))
    table.connect(DAN)
    table.wait(deadlines.COUNTDOWN_MS)
    assert split(table, ANN, DAN) is Denied.NOT_NOW
    table.call_nertz(DAN)
    assert [(one.user, one.first_round) for one in table.table.participants] == [(1, 1), (2, 1), (4, 2)]
    rounds = history(table.log).record().rounds
    assert [{event.by for event in round.events} for round in rounds] == [{0}, {1}]


def test_a_partner_who_was_to_come_can_leave_before_the_deal():
    table = Driver.playing(ANN, BEN)
    ask(table, DAN, ANN)
    accept(table, ANN, DAN)
    table.leave(DAN)
    assert (table.view.seats[0].successor, table.view.seats[0].left) == (None, False)


def test_a_block_parts_them_and_the_one_who_came_second_gives_up_the_seat():
    part = partial(partners.part, users=frozenset([ANN.id, DAN.id]))
    for size, after in [(3, ["Ann", "Ben", "Dan"]), (2, ["Ann", "Ben"])]:
        table = Driver(ANN, BEN, partners={ANN.id: DAN}, size=size)
        table.do(part)
        assert names(table) == after
    table = playing_pair()
    table.do(part)
    assert (table.play(DAN, "AS"), table.connect(DAN)) == (Denied.NOT_IN_CONTROL, Denied.REMOVED)
    assert table.play(ANN, "AS") is None


PEOPLE = st.sampled_from([ANN, BEN, CAT, DAN, e.Person(5, "Eve")])
DOINGS = {
    "ask": ask,
    "accept": accept,
    "pair": lambda table, one, other: pair(table, ANN, one, other),
    "split": split,
    "part": lambda table, one, other: one == other or table.do(partial(partners.part, users={one.id, other.id})),
    "sit": lambda table, one, _: table.sit(one),
    "leave": lambda table, one, _: table.leave(one),
    "remove": lambda table, one, _: table.do(partial(decide.expel, user=one.id)),
    "connect": lambda table, one, _: table.connect(one),
    "disconnect": lambda table, one, _: table.disconnect(one),
    "start": lambda table, one, _: table.send(one, p.Start()),
    "flip": lambda table, one, _: table.send(one, p.Flip(table.table.number)),
    "ready": lambda table, one, _: table.send(one, p.Ready(table.table.number)),
    "wait": lambda table, *_: table.wait(150_000),
}


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(list(DOINGS)), PEOPLE, PEOPLE), min_size=20, max_size=60))
def test_whatever_people_do_each_has_one_place_and_no_seat_has_three(doings):
    table = Driver(ANN, BEN, BOT, size=4, partners={BEN.id: CAT})
    table.connect(ANN)
    for name, one, other in doings:
        DOINGS[name](table, one, other)
        seats = table.table.seats
        users = [person.id for seat in seats for person in seat.occupants]
        assert len(users) == len(set(users)) and len(seats) <= 4
        assert all(len(seat.occupants) <= 2 and not (seat.bot and seat.connection) for seat in seats)
        assert all(table.table.seat_of(person.user) == person.seat for person in table.table.participants)
    assert fold(to_entry(to_row(entry)) for entry in table.log) == table.table


def test_a_latecomer_who_leaves_before_the_deal_leaves_the_seat_to_their_partner():
    table = Driver(ANN, BOT, size=3)
    table.connect(ANN)
    table.send(ANN, p.Start())
    table.sit(CAT)
    ask(table, DAN, CAT)
    accept(table, CAT, DAN)
    table.leave(CAT)
    assert (names(table), table.view.seats[-1].successor, table.connect(DAN)) == (["Ann", "Bot", "Dan"], None, None)


def test_a_partner_who_is_away_while_the_other_plays_on_has_not_left():
    table = playing_pair()
    table.send(DAN, p.Flip(1))
    table.disconnect(DAN)
    table.wait(deadlines.STAND_IN_MS)
    table.send(ANN, p.SetLastRound(1))
    table.call_nertz(ANN)
    dan = table.view.verdict.of(DAN.id)
    assert (table.count(e.Absent), dan.result, dan.left) == (1, Result.WON, False)


def test_a_pair_that_a_bot_stands_in_for_has_left():
    table = playing_pair()
    table.disconnect(ANN)
    table.disconnect(DAN)
    table.wait(deadlines.STAND_IN_MS)
    assert {one.user for one in table.table.participants if one.gone} == {ANN.id, DAN.id}
