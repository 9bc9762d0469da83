from functools import partial
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from games.engine.moves import Call, Flip
from games.engine.record import read_record, write_record
from games.engine.replay import outcome
from games.live import decide, public
from games.live import entries as e
from games.live import protocol as p
from games.live.fold import apply, fold, opened
from games.live.history import history
from games.live.store import to_entry, to_row
from tests.games.engine.play import any_move, any_rules, seeds
from tests.games.live.tables import ANN, Driver, opening


def unruly_match(rules, seats, seed):
    """People move, race, vote, pause, drop out, leave and come back, at any moment."""
    chance = Random(seed)
    people = [e.Person(number, f"P{number}") for number in range(1, seats + 1)]
    driver = Driver.playing(*people, rules=replace(rules, nertz_size=5, max_rounds=2))
    while driver.table.stage != "finished":
        table, seat = driver.table, chance.randrange(seats)
        person, move = people[seat], any_move(table.round, seat, chance)
        if chance.random() < 0.02:
            chance.choice([driver.disconnect, driver.leave, *[driver.connect] * 4])(person)
        elif chance.random() < 0.05:
            number = table.number
            driver.send(person, chance.choice([p.Pause(), *[p.Resume(), p.Stuck(number), p.Ready(number)] * 9]))
        elif table.seats[seat].bot:
            driver.do(partial(decide.bot_move, seat=seat, round=table.number, action=table.actions[seat], move=move))
        elif isinstance(move, Flip | Call):
            driver.send(person, (p.Flip if isinstance(move, Flip) else p.Call)(table.number))
        else:
            for racer in chance.sample(people, 2) if move.to == "f" and chance.random() < 0.5 else [person]:
                driver.send(racer, p.Play(table.number, move.card, move.to, move.pile))
        driver.wait(chance.randrange(400))
    return driver


@settings(max_examples=20)
@given(rules=any_rules, seats=st.integers(2, 8), seed=seeds)
def test_a_live_match_replays_from_its_log_and_its_record_to_the_same_scores(rules, seats, seed):
    driver = unruly_match(rules, seats, seed)
    assert fold(to_entry(to_row(entry)) for entry in driver.log) == driver.table

    replayed = outcome(read_record(write_record(history(driver.log).record())))
    live = [(result.end, result.caller, [score.points for score in result.scores]) for result in driver.view.results]
    assert [(round["end"], round["caller"], round["scores"]) for round in replayed["rounds"]] == live
    assert replayed["totals"] == list(driver.table.totals)
    if not any(person.left for person in driver.view.verdict.people):
        assert replayed["winner"] == driver.view.winner
    assert sum(len(round["refused"]) for round in replayed["rounds"]) == driver.count(e.LostRace)


@settings(max_examples=8)
@given(rules=any_rules, seats=st.integers(2, 8), seed=seeds)
def test_the_events_alone_keep_a_client_at_the_public_view(rules, seats, seed):
    first, *rest = unruly_match(rules, seats, seed).log
    table = opened(first)
    for entry in rest:
        before, table = table, apply(table, entry)
        event = public.event(before, entry, table)
        if isinstance(event, p.Update):
            hands, tops = list(event.table.hands), dict(enumerate(pile.top for pile in event.table.foundations))
        elif isinstance(event, p.Moved):
            hands[event.seat] = event.hand
            tops |= {} if event.pile is None else {event.pile: event.card}
        view = public.table_view(table, entry.at)
        assert (event.seq, hands, [*tops.values()]) == (table.seq, [*view.hands], [f.top for f in view.foundations])


def test_a_log_of_a_newer_format_is_not_misread():
    with pytest.raises(ValueError, match="format"):
        fold([replace(opening(ANN), version=e.LOG_VERSION + 1)])
