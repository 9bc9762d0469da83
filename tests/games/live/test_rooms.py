"""Sockets at one table, on replicas in different hubs, over each real store."""

import asyncio
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.bots.profile import Profile
from games.live import client as client_module
from games.live import deadlines, room
from games.live import entries as e
from games.live import protocol as p
from games.live.client import Client, _parse
from games.live.groups import running
from games.live.host import BotHost
from games.live.protocol import CloseCode
from games.live.store import START, LogGone, StoreUnavailable, to_row
from tests.games.live.tables import ANN, BEN, BOT, WINNING, deck, opening
from tests.harness.waiting import eventually


@pytest.fixture(autouse=True)
def quick_clocks(monkeypatch):
    monkeypatch.setattr(deadlines, "COUNTDOWN_MS", 0)
    monkeypatch.setattr(room, "BEAT_MS", 50)


class Socket:
    def __init__(self):
        self.frames, self.closed = [], None

    async def hear(self, text):
        self.frames.append(json.loads(text))

    async def close(self, code):
        self.closed = code

    async def say(self, **command):
        await self.client.receive(json.dumps(command))

    async def play(self, card):
        await self.say(type="play", n=1, round=1, card=card, to="f")

    def of(self, type):
        return [frame for frame in self.frames if frame["type"] == type]

    @property
    def table(self):
        return self.client.replica.table

    @property
    def reasons(self):
        return [frame["reason"] for frame in self.of("refused")]


@pytest.fixture
def join(stack, new_hub):
    async def join(person, hub=None):
        room = await stack.enter_async_context((hub or new_hub()).open("t"))
        socket = Socket()
        socket.client = Client(room.replica, socket.hear, socket.close, person.id, person.name)
        await stack.enter_async_context(room.visit(socket.client))
        return socket

    return join


@pytest.fixture
def seated(store, join):
    async def seated(*players, hubs=None, deal=None):
        first = opening(*players, deal=deal or [WINNING] * len(players), auto_start=True, at=store.now())
        await store.create("t", to_row(first), 0)
        people = [player for player in players if isinstance(player, e.Person)]
        sockets = [await join(person, hubs and hubs[index % len(hubs)]) for index, person in enumerate(people)]
        await eventually(lambda: all(socket.table.stage == "playing" for socket in sockets))
        return sockets

    return seated


async def test_of_eight_racing_for_one_pile_one_wins_and_all_see_the_same_events(seated, new_hub):
    people = [e.Person(number, f"P{number}") for number in range(1, 9)]
    decks = [deck("KS KH KD KC 2S AS")] * 8
    sockets = await seated(*people, hubs=[new_hub(), new_hub()], deal=decks)
    await sockets[0].play("AS")
    await eventually(lambda: sockets[1].of("move"))
    await asyncio.gather(*(socket.play("2S") for socket in sockets))
    await eventually(lambda: all(len(socket.of("lost")) == 7 for socket in sockets))
    assert sorted(socket.reasons for socket in sockets) == [[], *[["lost_race"]] * 7]
    events = [socket.of("move") + socket.of("lost") for socket in sockets]
    assert all(seen == events[0] for seen in events)
    assert {lost["winner"] for lost in sockets[0].of("lost")} == {sockets[0].of("move")[1]["seat"]}


async def test_lost_and_repeated_deliveries_leave_no_gap_and_no_double(seated, backend):
    ann, ben = await seated(ANN, BEN)
    replica = ben.client.replica
    before = replica.head
    for card in "AS", "2S", "3S":
        await ann.play(card)
    rows = (await backend.store.read("t"))[before.seq :]
    late = {"type": "rows", "seq": before.seq + 2, "after": before.after(rows[:2]).id, "rows": rows[2:]}
    for message in (
        late,
        late,
        {"type": "rows", "seq": before.seq, "after": before.id, "rows": rows[:1]},
        {"type": "new"},
    ):
        await replica.deliver(message)
    assert [frame["card"] for frame in ben.of("move")] == ["AS", "2S", "3S"]


async def test_after_the_log_loses_its_tail_everybody_starts_again_from_what_is_left(seated, backend):
    ann, ben = await seated(ANN, BEN)
    length = ann.table.seq
    await ann.play("AS")
    await eventually(lambda: ben.of("move"))
    await backend.cut("t", length)
    await ben.say(type="flip", n=1, round=1)
    await ann.play("2S")
    assert ann.reasons == ["not_yours_to_play"]
    assert ann.of("snapshot")[-1]["table"]["hands"][0]["top"] == "AS"
    assert {"type": "news", "topic": "rewound"} in ann.frames


async def test_sockets_close_when_the_log_is_gone(seated, backend, new_hub):
    (ann,) = await seated(ANN, BOT)
    await backend.cut("t", 0)
    await eventually(lambda: ann.closed == CloseCode.GONE)
    with pytest.raises(LogGone):
        async with new_hub().open("t"):
            pass


async def test_a_move_that_the_store_did_not_take_is_refused_and_shown_to_nobody(seated, store, monkeypatch):
    (ann,) = await seated(ANN, BOT)

    async def down(*args):
        raise StoreUnavailable

    with monkeypatch.context() as outage:
        outage.setattr(store, "append", down)
        await ann.play("AS")
    assert (ann.reasons, ann.of("move")) == (["busy"], [])
    await ann.play("AS")
    assert len(ann.of("move")) == 1


async def test_only_what_the_database_keeps_marks_the_table(seated, store, marks):
    (ann,) = await seated(ANN, BOT)
    await store.unmark("t", ann.table.seq)
    marks.clear()
    for card in "AS", "2S", "3S", "4S", "5S":
        await ann.play(card)
    assert marks == await store.marked() == []
    await ann.say(type="call", n=1, round=1)
    assert marks == await store.marked() == ["t"]


async def test_bad_frames_get_stable_reasons_and_the_table_carries_on(seated):
    (ann,) = await seated(ANN, BOT)
    frames = {
        None: (None, "malformed"),
        "{": (None, "malformed"),
        "[" * 5000: (None, "malformed"),
        '{"type": "flip", "n": 3}': (3, "malformed"),
        '{"type": "play", "n": 4, "round": 1, "card": "XX", "to": "f"}': (4, "malformed"),
        '{"type": "set_rules", "n": 5, "size": 2, "rules": {"flip": 9}}': (5, "malformed"),
        '{"type": "cheat", "n": 6}': (6, "unknown_command"),
        '{"type": "play", "n": 7, "round": 1, "card": "2S", "to": "f"}': (7, "not_yours_to_play"),
        " " * (p.MAX_FRAME_BYTES + 1): (None, "too_large"),
    }
    for frame in frames:
        await ann.client.receive(frame)
    assert [(frame["n"], frame["reason"]) for frame in ann.of("refused")] == list(frames.values())
    await ann.say(type="flip", n=8, round=1, seat=1)
    assert [(move["seat"], move["n"]) for move in ann.of("move")] == [(0, 8)]


async def test_commands_past_the_rate_are_refused_and_a_flood_closes_the_socket(seated, store, monkeypatch):
    (ann,) = await seated(ANN, BOT)
    now = store.now()
    monkeypatch.setattr(store, "now", lambda: now)
    for _ in range(p.COMMAND_BURST + 1):
        await ann.say(type="sync", n=1)
    now += 1000
    for _ in range(p.COMMANDS_A_SECOND + 1):
        await ann.say(type="sync", n=1)
    assert (len(ann.of("snapshot")) - 1, ann.reasons, ann.closed) == (45, ["too_fast"] * 2, None)
    for _ in range(client_module.FLOOD):
        await ann.say(type="sync", n=1)
    assert ann.closed == CloseCode.FLOODING


async def test_a_socket_that_never_reads_is_closed_even_if_it_guesses_at_heartbeats(seated, monkeypatch):
    (ann,) = await seated(ANN, BOT)
    first = (await eventually(lambda: ann.of("beat")))[0]["beat"]
    await ann.say(type="ack", beat=first)
    await eventually(lambda: ann.of("beat")[-1]["beat"] != first)
    monkeypatch.setattr(client_module, "SILENT_MS", 100)
    await ann.say(type="ack", beat=first)
    await eventually(lambda: ann.closed == CloseCode.SILENT)


async def test_beats_thin_out_only_while_events_flow_and_the_last_was_answered(seated, new_hub, store, monkeypatch):
    monkeypatch.setattr(room, "BEAT_MS", 60_000)  # so that only this test beats
    hub = new_hub()
    ann, ben = await seated(ANN, BEN, hubs=[hub])

    async def beats_of_six():
        ann.frames.clear()
        ben.frames.clear()
        for _ in range(6):
            await hub.tables["t"].room._beat()
            for beat in ann.of("beat")[-1:]:
                await ann.say(type="ack", beat=beat["beat"])
        return len(ann.of("beat")), len(ben.of("beat"))

    await ann.play("AS")
    assert await beats_of_six() == (2, 4)
    later = store.now() + room.BEAT_MS // 2
    monkeypatch.setattr(store, "now", lambda: later)
    monkeypatch.setattr(client_module, "SILENT_MS", room.BEAT_MS)
    assert await beats_of_six() == (6, 6)


async def test_players_hear_that_the_bots_are_paused_until_a_host_comes(seated, new_hub):
    (ann,) = await seated(ANN, e.NamedBot("Quick", Profile(10, pace_ms=100, reaction_ms=100)))
    await eventually(lambda: any(beat.get("bots_paused") for beat in ann.of("beat")))
    async with running(BotHost(new_hub()).run()):
        await eventually(lambda: ann.of("move") and not ann.of("beat")[-1].get("bots_paused"))


async def left_by_a_dead_process(store):
    at = store.now() - 60_000
    log = [opening(ANN, BOT, at=at), e.Connected(at, 0, "dead", "Ann"), e.Dealt(at, (WINNING,) * 2), e.Go(at)]
    first, *rest = map(to_row, log)
    await store.create("t", first, 0)
    await store.append("t", START.after([first]), rest, 0, False)
    return log


async def test_a_host_pauses_a_table_whose_process_died_and_moves_no_bot_meanwhile(store, new_hub, monkeypatch):
    monkeypatch.setattr(room, "LAPSE_MS", 200)
    log = await left_by_a_dead_process(store)
    hub = new_hub()
    async with running(BotHost(hub).run()):
        await eventually(lambda: hub.tables)
        await eventually(lambda: not hub.tables)
    async with hub.open("t") as deserted:
        assert (deserted.replica.table.seq, bool(deserted.replica.table.pause)) == (len(log) + 1, True)


async def test_the_time_that_the_server_was_down_is_not_play(store, join):
    await left_by_a_dead_process(store)
    ann = await join(ANN)
    await eventually(lambda: ann.table.stage == "playing")
    assert ann.table.clock(store.now()) < 60_000


async def test_a_move_is_answered_truly_when_whoever_commits_it_is_cancelled(seated, new_hub, store, monkeypatch):
    ann, ben = await seated(ANN, BEN, hubs=[new_hub()])
    append = store.append

    async def append_and_cancel(*args):
        answer = await append(*args)
        moves[0].cancel()
        await asyncio.sleep(0)
        return answer

    monkeypatch.setattr(store, "append", append_and_cancel)
    async with ann.client.replica._lock:
        moves = [asyncio.create_task(socket.play("AS")) for socket in (ann, ben)]
        await asyncio.sleep(0)
    await asyncio.wait(moves)
    assert (ben.reasons, len(ben.of("move"))) == ([], 2)


async def test_heartbeats_go_on_after_an_unexpected_error(seated, store, monkeypatch):
    (ann,) = await seated(ANN, BOT)

    async def fail_once(*args):
        monkeypatch.setattr(store, "poll", poll)
        ann.frames.clear()
        raise ZeroDivisionError

    poll = store.poll
    monkeypatch.setattr(store, "poll", fail_once)
    await eventually(lambda: store.poll is poll and ann.of("beat"), seconds=10)


async def test_sockets_in_one_process_share_a_replica_which_goes_with_the_last(seated, new_hub, stack):
    hub = new_hub()
    ann, ben = await seated(ANN, BEN, hubs=[hub])
    assert ann.client.replica is ben.client.replica
    await stack.aclose()
    assert (hub.tables, ann.table.people) == ({}, [])


values = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()) | st.just({"level": 0})
commands = st.fixed_dictionaries(
    {"type": st.sampled_from(sorted(client_module._TYPES)) | values},
    optional=dict.fromkeys(["n", "round", "card", "to", "pile", "seat", "bot", "rules", "size", "beat"], values),
)


@settings(max_examples=300)
@given(st.text(st.characters()) | commands.map(json.dumps))
def test_any_frame_is_a_command_or_a_refusal(text):
    message, n = _parse(text)
    assert isinstance(message, p.Incoming | p.Denied)
    assert n is None or 0 <= n < 2**31
