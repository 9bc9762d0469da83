"""Evening out slow lines: what the table asks for, and what simulated browsers make of it."""

from functools import partial

import pytest

from games.bots.profile import Profile
from games.engine.record import read_record, write_record
from games.engine.replay import outcome
from games.engine.rules import Rules
from games.live import deadlines, decide, remote_seats
from games.live import entries as e
from games.live import protocol as p
from games.live.history import history
from games.live.remote_seats import Line
from games.live.simulation import Distance, cast_of, steps
from tests.games.live.tables import ANN, BEN, SHORT, Driver


def ranked():
    table = Driver(ANN, BEN, kind="ranked")
    for person in (ANN, BEN):
        table.connect(person)
        table.send(person, p.Ready(0))
    table.wait(deadlines.COUNTDOWN_MS)
    return table


def time_line(table, connection, ms):
    table.do(partial(decide.time_line, connection=connection, round_trip_ms=ms))


@pytest.mark.parametrize(("ann", "ben", "even_ms"), [(5, 50, 0), (20, 170, 170), (170, 90, 170), (20, 3000, 250)])
def test_a_ranked_table_matches_its_farthest_person_up_to_a_limit_and_keeps_its_rules(ann, ben, even_ms):
    table = ranked()
    time_line(table, "Ann", ann)
    time_line(table, "Ben", ben)
    assert (table.view.even_ms, table.view.rules) == (even_ms, SHORT)


def test_nobody_waits_for_a_watcher_for_somebody_who_is_away_or_at_a_casual_table():
    table, casual = ranked(), Driver.playing(ANN, BEN)
    time_line(casual, "Ben", 170)
    time_line(table, "a watcher", 170)
    assert table.view.even_ms == casual.view.even_ms == 0
    time_line(table, "Ben", 170)
    table.disconnect(BEN)
    assert table.view.even_ms == 0


def test_only_a_real_change_of_a_line_is_logged():
    table = ranked()
    for ms in (20, 45, 170, 175, 166, 400, 900, 30):
        time_line(table, "Ben", ms)
    assert [entry.even_ms for entry in table.log if isinstance(entry, e.Timed)] == [170, 250, 0]


def match(*lines, evened):
    cast, rules = cast_of([Profile(8)] * len(lines)), Rules(nertz_size=5, max_rounds=1)
    return history(entry for entry, _ in steps(cast, rules, "0", distance=Distance(lines, evened)))


def test_on_steady_lines_a_near_and_a_far_player_make_every_move_when_two_far_ones_would(monkeypatch):
    monkeypatch.setattr(remote_seats, "JITTER", 1e-9)
    near, far = Line(20), Line(170)
    both_far = match(far, far, evened=False).record()
    assert match(near, far, evened=True).record() == match(far, near, evened=True).record() == both_far
    assert match(near, far, evened=False).record() != both_far


def test_a_table_of_near_players_plays_as_if_it_were_not_evened():
    assert match(Line(10), Line(40), evened=True).record() == match(Line(10), Line(40), evened=False).record()


def test_a_match_over_slow_lines_replays_from_its_record():
    played = match(Line(20), Line(170), Line(600), Line(0), evened=True)
    assert outcome(read_record(write_record(played.record())))["totals"] == list(played.table.totals)
