import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.core.management import call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from games.engine import scoring
from games.engine.cards import DECK
from games.engine.record import MAX_BYTES, RecordError, read_record, record_of, write_record
from games.engine.replay import outcome, replay

SAMPLES = sorted((Path(__file__).parent / "records").glob("*[0-9].json"))
IN_ORDER = " ".join(DECK)
STALLED = {"decks": [IN_ORDER] * 2, "events": [{"t": 1, "do": "stall"}]}
WON = {
    "decks": ["5S 4S 3S 2S AS " + " ".join(DECK[5:])] * 2,
    "events": [*({"t": 0, "seat": 0, "do": "play", "card": f"{rank}S", "to": "f"} for rank in "A2345")],
}


def document(*events, **changes):
    rounds = [{"decks": [IN_ORDER] * 2, "events": list(events)}]
    seats = [{"name": "North"}, {"name": "South"}]
    return {"format": "nertz-record", "version": 1, "rules": {}, "seats": seats, "rounds": rounds} | changes


def dealt(*sizes, **changes):
    return {"decks": [size and IN_ORDER for size in sizes], "nertz_sizes": list(sizes)} | changes


def second_version(*rounds, **changes):
    return document(version=2, seats=[{"name": name} for name in "ABC"], rounds=list(rounds)) | changes


def play(**changes):
    return {"t": 5, "seat": 0, "do": "play", "card": "AH", "to": "f"} | changes


def replayed(data):
    return outcome(read_record(data if isinstance(data, bytes) else json.dumps(data).encode()))


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_each_sample_gives_its_outcome_before_and_after_being_written_again(path):
    expected = json.loads(path.with_suffix(".outcome.json").read_text())
    assert replayed(path.read_bytes()) == expected
    assert replayed(write_record(read_record(path.read_bytes()))) == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_record_is_read_as_people_save_it(encoding):
    loose = document(play(card="ah", note="!"), play(card="10s"), extra={"by": "Zoë"})
    loose["rounds"][0]["decks"] = [IN_ORDER.lower().replace("t", "10").replace(" ", "  ")] * 2
    text = json.dumps(loose, indent=2, ensure_ascii=False).replace("\n", "\r\n")
    assert replayed(text.encode(encoding)) == replayed(document(play(), play(card="TS")))


def test_illegal_events_are_refused_and_replay_goes_on():
    events = play(to="w9"), play(card="2H"), play(pile=7), {"t": 9, "do": "stall"}, {"t": 9, "do": "rotate"}
    (round,) = replayed(document(*events))["rounds"]
    assert (round["refused"], round["foundations"], round["end"]) == ([0, 1, 4], ["AH"], "stalled")


def test_keys_that_an_event_does_not_use_and_a_pile_that_is_none_are_ignored():
    loose = play(t=5.0, pile="left"), {"t": 6, "seat": 0, "do": "flip", "card": 5}, {"t": 7, "do": "stall", "seat": "-"}
    plain = play(), {"t": 6, "seat": 0, "do": "flip"}, {"t": 7, "do": "stall"}
    assert replayed(document(*loose)) == replayed(document(*plain))


def test_a_whole_number_may_have_a_decimal_point_anywhere():
    loose = document(play(t=5.0, seat=1.0, pile=0.0), version=1.0, rules={"flip": 2.0})
    assert replayed(loose) == replayed(document(play(seat=1, pile=0), rules={"flip": 2}))


def test_the_score_sheet_has_names_as_typed_but_nothing_that_drives_a_terminal(tmp_path, capsys):
    path = tmp_path / "match.json"
    path.write_text(json.dumps(document(seats=[{"name": "علی\u200cرضا"}, {"name": "\x1bBea\ud800"}])))
    call_command("replay", path)
    assert capsys.readouterr().out.split()[:3] == ["Round", "علی\u200cرضا", "Bea"]


def test_a_seat_that_sits_out_has_no_hand_and_no_score_and_its_events_are_refused():
    events = [{"t": 1, "seat": 1, "do": do} for do in ("call", "flip")] + [play(seat=1), {"t": 6, "do": "rotate"}]
    (round,) = replayed(second_version(dealt(13, None, 7, events=events)))["rounds"]
    assert (round["end"], round["refused"], round["scores"]) == ("open", [0, 1, 2], [-26, 0, -14])
    assert (round["hands"][1], round["hands"][2]["nertz"]) == (None, " ".join(DECK[:7]))


def test_a_seat_counts_for_the_win_from_its_first_round_on():
    without, with_all = (dealt(*sizes, events=STALLED["events"]) for sizes in ((13, None, 7), (13, 20, 7)))
    assert replayed(second_version(without, rules={"max_rounds": 1}))["winner"] == 2
    result = replayed(second_version(with_all, without, without, rules={"max_rounds": 3}))
    assert (result["totals"], result["winner"]) == ([-78, -40, -42], 1)


def test_the_sizes_of_version_2_include_the_handicap_and_version_1_ignores_them():
    rounds = [WON | {"nertz_sizes": [5, 5]}, STALLED | {"nertz_sizes": [9, 5]}]
    rules = {"nertz_size": 5, "call": "auto", "handicap": True}
    scores = [replayed(document(version=n, rules=rules, rounds=rounds))["rounds"][1]["scores"] for n in (1, 2)]
    assert scores == [[-12, -10], [-18, -10]]
    assert replayed(document(rounds=[STALLED | {"nertz_sizes": "many"}])) == replayed(document(rounds=[STALLED]))


@pytest.mark.parametrize(("second_deal", "version"), [([6, 5], 1), ([5, 5], 2), ([6, 7], 2)])
def test_a_match_is_written_as_version_1_whenever_that_can_hold_it(second_deal, version):
    rounds = [WON | {"nertz_sizes": [5, 5]}, STALLED | {"nertz_sizes": second_deal}]
    original = document(version=2, rules={"nertz_size": 5, "call": "auto", "handicap": True}, rounds=rounds)
    record = read_record(json.dumps(original).encode())
    ended = [
        SimpleNamespace(record=round, nertz_sizes=round.nertz_sizes, result=scoring.result(played.last))
        for round, played in zip(record.rounds, replay(record), strict=True)
    ]
    written = write_record(record_of(record.rules, record.seats, ended))
    assert (json.loads(written)["version"], b"nertz_sizes" in written) == (version, version == 2)
    assert replayed(written) == replayed(original)


def test_a_pairs_keys_are_kept_and_change_no_outcome_whatever_they_hold():
    pair = document(play(by=1), seats=[{"name": "A & B", "players": ["A", "B"]}, {"name": "C"}])
    assert json.loads(write_record(read_record(json.dumps(pair).encode()))) == pair
    odd = document(play(by=["x"]), seats=[{"players": 7}, {"players": ["A"]}])
    assert replayed(odd) == replayed(pair) == replayed(document(play()))


def test_an_open_round_shows_its_scores_and_adds_nothing():
    result = replayed(document(play()))
    assert (result["rounds"][0]["scores"], result["totals"], result["winner"]) == ([-25, -26], [0, 0], None)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        *((empty, "the file: it is empty") for empty in (b"", b" \r\n", b"\xef\xbb\xbf", "\n".encode("utf-16"))),
        (b"{", "line 1, column 2: not valid JSON"),
        (b'{"a": "\xff"}', "byte 7: not UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (b" " * (MAX_BYTES + 1), "larger than 16 MB"),
        (document(play(do="\ud800")), "not valid Unicode"),
        ([], "format: not a match record"),
        (document(version=3), "version: 3 is newer"),
        (document(version=2), "rounds[0].nertz_sizes: version 2 needs a list of 2 sizes"),
        (second_version(dealt(13, 13, 13, nertz_sizes=[13, 13])), "nertz_sizes: version 2 needs a list of 3 sizes"),
        *(
            (second_version(dealt(13, 13, 13, nertz_sizes=[13, size, 13])), "nertz_sizes[1]: must be from 5 to 20")
            for size in (4, 21, 7.5, None, True, [])
        ),
        (second_version(dealt(13, None, 13, nertz_sizes=[13] * 3)), "nertz_sizes[1]: must be null"),
        (second_version(dealt(13, None, None)), "rounds[0].decks: a round needs 2 decks, not 1"),
        (second_version(dealt(13, None, 13), version=1), "decks[1]: a seat can sit a round out only in version 2"),
        (document(version=True), "version: must be a whole number"),
        (document(rules={"flip": 4}), "rules: flip must be from 1 to 3, not 4"),
        (document(rules={"flip": True}), "rules.flip: Expected `int`"),
        (document(rules={"jo\nkers": 2}), "rules: Object contains unknown field `jo?kers`"),
        (document(rules={"fill": "kings"}), "rules.fill: Invalid enum value 'kings'; must be one of any, nertz"),
        (document(rules={"call": True}), "must be one of manual, auto"),
        (document(rules={"flips": 1}), "the rules are nertz_size, work_piles, flip, "),
        (document(play(t=1.5)), "events[0].t: Expected `int`"),
        (document(play(do="x" * 999)), "must be one of flip, play, call, rotate, stall"),
        (document(seats=[{}]), "seats: Expected `array` of length >= 2"),
        (document(seats=[{}] * 3), "rounds[0].decks: 3 seats need 3 decks, not 2"),
        (document(rounds=[{"decks": [IN_ORDER, IN_ORDER[3:]]}]), "rounds[0].decks[1]: a deck has 52 cards, not 51"),
        (document(rounds=[{"decks": [IN_ORDER.replace("2S", "AS")] * 2}]), "decks[0]: AS is in the deck twice"),
        (document(play(seat=2)), "rounds[0].events[0].seat: must be a seat from 0 to 1, not 2"),
        (document(play(seat=-1)), "events[0].seat"),
        (document({"t": 1, "do": "flip"}), "events[0].seat"),
        (document(play(do="jump")), "events[0].do: Invalid enum value 'jump'"),
        (document(play(card="1S")), 'events[0].card: "1S" is not a card'),
        (document(play(card=None)), "events[0].card"),
        (document(play(to="w")), "events[0].to"),
        (document(play(to="w-1")), "events[0].to"),
        (document(play(), play(t=4)), "events[1].t: time goes back from 5 to 4"),
        (document(rounds=[{"decks": [IN_ORDER] * 2}, STALLED]), "rounds[1]: comes after a round that has not ended"),
        (
            document(rules={"nertz_size": 5, "call": "auto", "max_rounds": 1}, rounds=[WON, STALLED]),
            "rounds[1]: comes after the match was won",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_invalid_record_gets_one_line_with_the_cause_and_the_place(data, message):
    with pytest.raises(RecordError) as error:
        replayed(data)
    assert message in str(error.value)
    assert "\n" not in str(error.value)


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(st.characters(), max_size=3), inner),
    max_leaves=4,
)


@settings(max_examples=300)
@given(value=json_values, data=st.data())
def test_no_value_in_any_place_crashes_the_reader(value, data):
    record = parent = document(play(pile=0), {"t": 6, "seat": 1, "do": "flip"}, rules={"flip": 2})
    if data.draw(st.booleans()):
        record = parent = second_version(dealt(13, None, 7, events=[play(by=1)]), rules={"flip": 2})
    while True:
        key = data.draw(st.sampled_from(list(parent if isinstance(parent, dict) else range(len(parent)))))
        if not isinstance(parent[key], dict | list) or data.draw(st.integers(0, 5)) == 0:
            break
        parent = parent[key]
    parent[key] = value
    try:
        assert len(replayed(record)["totals"]) >= 2
    except RecordError as error:
        assert str(error).isprintable()


def test_the_command_prints_a_score_sheet_or_json(capsys):
    path = next(path for path in SAMPLES if path.stem == "relaxed-3")
    call_command("replay", path, "--json")
    assert json.loads(capsys.readouterr().out) == replayed(path.read_bytes())
    call_command("replay", path)
    assert capsys.readouterr().out.splitlines()[-1].split() == ["Total", "8", "-4", "-6", "Seat", "1", "wins"]


@pytest.mark.parametrize(("content", "cause"), [(None, "No such file"), ("{}", "not a match record")])
def test_the_command_ends_with_status_1_and_one_line(tmp_path, capsys, content, cause):
    path = tmp_path / "match.json"
    if content:
        path.write_text(content)
    with pytest.raises(SystemExit) as stop:
        call_command("replay", path)
    printed = capsys.readouterr()
    assert (stop.value.code, printed.out, printed.err.count("\n")) == (1, "", 1)
    assert cause in printed.err
