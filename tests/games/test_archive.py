from functools import partial

import pytest
from django.db import transaction

from clubs.scope import club_scope
from games.engine.replay import outcome
from games.engine.rules import Rules
from games.live import entries as e
from games.live.history import history
from games.live.store import START, to_entry, to_row
from games.models import Match, MatchSeat, Round, Table
from games.services import bookmarks, runtime
from games.signals import match_finished, round_archived
from games.tasks.tables import archive_table, sweep_tables
from tests.games.matches import played_log
from tests.threads import at_once

TWO_ROUNDS = Rules(nertz_size=5, max_rounds=2)


@pytest.fixture(autouse=True)
def scope(club):
    with club_scope(club):
        yield


@pytest.fixture
def log(owner, member):
    return played_log([owner, member], bots=[5], rules=TWO_ROUNDS)


@pytest.fixture
def table(club):
    return Table.objects.create(club=club, kind_name="casual", size=3)


@pytest.fixture
def signals():
    heard = []

    def hear(signal, **kwargs):
        heard.append(signal)

    round_archived.connect(hear)
    match_finished.connect(hear)
    yield heard
    round_archived.disconnect(hear)
    match_finished.disconnect(hear)


def write(table, entries):
    """Brings the table's log up to these entries, and marks it."""

    async def write(hub):
        if not await hub.store.read(table.id):
            await hub.store.create(table.id, to_row(entries[0]), 2**50)
        rows = await hub.store.read(table.id)
        await hub.store.append(table.id, START.after(rows), [*map(to_row, entries[len(rows) :])], None, True)

    runtime.run(write)


def first_round(log):
    return log[: next(index for index, entry in enumerate(log) if isinstance(entry, e.Readied))]


def marked():
    return runtime.run(lambda hub: hub.store.marked())


def test_each_round_and_the_match_are_stored_once_however_often_the_task_is_delivered(table, log, signals):
    for entries in first_round(log), log:
        write(table, entries)
        archive_table(table.id)
        archive_table(table.id)
    match = Match.objects.get()
    replayed = outcome(match.record())
    assert signals == [round_archived, round_archived, match_finished]
    assert [seat.total for seat in match.seats.all()] == replayed["totals"]
    assert [seat.index for seat in match.seats.filter(won=True, place=1)] == [replayed["winner"]]
    assert (match.ending, match.table.status, table.id in marked()) == ("played", "finished", False)


@pytest.mark.django_db(transaction=True)
def test_deliveries_at_the_same_moment_store_once(table, log, signals):
    write(table, log)
    at_once(*[partial(archive_table, table.id)] * 4)
    assert signals == [round_archived, round_archived, match_finished]
    assert (Round.objects.count(), MatchSeat.objects.count()) == (2, 3)


def test_a_failure_half_way_stores_nothing_and_the_sweep_tries_again(table, log):
    def fail(**kwargs):
        raise ConnectionError

    write(table, log)
    match_finished.connect(fail)
    with pytest.raises(ConnectionError):
        archive_table(table.id)
    match_finished.disconnect(fail)
    assert (Round.objects.count(), table.id in marked()) == (0, True)
    sweep_tables()
    assert Match.objects.get().ending == "played"


def test_the_sweep_closes_a_table_whose_log_is_gone_and_keeps_its_rounds(table, log):
    write(table, first_round(log))
    archive_table(table.id)
    runtime.run(lambda hub: hub.store.unmark(table.id, len(log), expire_ms=0))
    sweep_tables()
    match = Match.objects.get()
    assert (match.ending, match.table.status, match.rounds.count()) == ("interrupted", "finished", 1)
    assert not match.seats.filter(won=True).exists()


def test_a_table_closed_before_any_round_ended_leaves_no_match(table, log):
    write(table, [*log[:10], e.Closed(log[9].at, "abandoned")])
    archive_table(table.id)
    assert (Table.objects.get().ending, Match.objects.count()) == ("abandoned", 0)


def test_a_later_round_is_archived_without_reading_the_earlier_ones_again(table, log, monkeypatch):
    write(table, first_round(log))
    archive_table(table.id)
    write(table, log)
    read = []
    monkeypatch.setattr(bookmarks, "to_entry", lambda row: read.append(row) or to_entry(row))
    archive_table(table.id)
    assert list(map(to_entry, read)) == log[len(first_round(log)) :]


@pytest.mark.parametrize("stride", [23, 101])
def test_a_match_archived_bit_by_bit_is_stored_as_it_was_played(table, log, stride):
    for length in [*range(2, len(log), stride), len(log)]:
        write(table, log[:length])
        archive_table(table.id)
    match, played = Match.objects.get(), history(log)
    assert match.record().rounds == played.record().rounds
    assert [round.by_bot for round in match.rounds.all()] == [[2], [2]]
    assert [person.rounds_played for person in match.participants.all()] == [2, 2]


def test_rounds_that_a_restored_database_lacks_are_stored_again(table, log):
    write(table, first_round(log))
    with transaction.atomic():
        archive_table(table.id)
        transaction.set_rollback(True)
    write(table, log)
    archive_table(table.id)
    assert Match.objects.get().record().rounds == history(log).record().rounds


def test_a_bookmark_is_not_trusted_in_a_log_that_lacks_its_entry(table, log, owner, member):
    write(table, log[:40])
    archive_table(table.id)
    runtime.run(lambda hub: hub.store.unmark(table.id, 40, expire_ms=0))
    marked()
    write(table, other := played_log([owner, member], bots=[5], rules=TWO_ROUNDS, seed="other"))
    archive_table(table.id)
    assert Match.objects.get().record().rounds == history(other).record().rounds
