import json
import re
from pathlib import Path

import msgspec
import pytest

from games.bots.profile import Profile
from games.engine import scoring
from games.engine.record import RoundRecord, read_record
from games.engine.replay import replay
from games.engine.rules import Rules
from games.live import entries as e
from games.live import protocol as p
from games.live import public
from games.live.history import history
from games.live.simulation import cast_of, steps
from games.live.table import Seat
from games.study.playback import playback

RECORDS = sorted((Path(__file__).parents[1] / "engine" / "records").glob("*[0-9].json"))


def moves(events):
    """Without what only a live table has: its numbering and its jam votes."""
    kept = [msgspec.to_builtins(event) for event in events if isinstance(event, p.Moved | p.Lost)]
    return [{key: value for key, value in event.items() if key not in ("seq", "n", "jam")} for event in kept]


def test_a_replay_has_the_very_moves_and_races_that_the_socket_sent():
    rules, log, sent, before = Rules(max_rounds=2, handicap=True), [], {}, None
    for entry, table in steps(cast_of([Profile(8)] * 4), rules, "live"):
        log.append(entry)
        if isinstance(entry, e.PlayEntry):
            sent.setdefault(table.number, []).append(public.event(before, entry, table))
        before = table
    rounds = history(log).rounds
    assert any(isinstance(event, p.Lost) for events in sent.values() for event in events)
    for number, round in enumerate(rounds, 1):
        played = playback(rules, table.seats, table.results[: number - 1], round.record, round.nertz_sizes)
        assert moves(played.events) == moves(sent[number])
        assert played.events[-1].table.hands == sent[number][-1].table.hands
        assert played.events[-1].table.results == table.results[:number]


@pytest.mark.parametrize("path", RECORDS, ids=lambda path: path.stem)
def test_a_records_last_round_plays_to_its_known_outcome_past_its_illegal_events(path):
    record = read_record(path.read_bytes())
    expected = json.loads(path.with_suffix(".outcome.json").read_text())["rounds"][-1]
    *before, last = replay(record)
    earlier = [scoring.result(round.last) for round in before]
    seats = [Seat(seat.name, back) for back, seat in enumerate(record.seats)]
    played = playback(record.rules, seats, earlier, record.rounds[-1], [len(hand.nertz) for hand in last.first.hands])
    hands = list(played.snapshot.table.hands)
    for event in played.events:
        if isinstance(event, p.Update):
            hands = list(event.table.hands)
        elif isinstance(event, p.Moved):
            hands[event.seat] = event.hand
    assert [hand.points for hand in hands] == expected["scores"]


def test_no_face_down_card_is_in_a_replay():
    record = read_record(RECORDS[0].read_bytes())
    deal = RoundRecord(record.rounds[0].decks, ())
    played = playback(Rules(), [Seat("North", 0), Seat("South", 1)], [], deal, [13, 13])
    shown = re.findall(r'"([A2-9TJQK][SHDC])"', msgspec.json.encode(played).decode())
    assert sorted(shown) == sorted(card for deck in deal.piles for card in deck[12:17])
