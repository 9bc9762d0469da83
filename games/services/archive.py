"""Copies what a log holds into the database. Any step may be repeated, or run twice at once."""

from datetime import UTC, datetime

import msgspec
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from accounts.models import User
from clubs.scope import all_clubs, club_scope
from games.engine import scoring
from games.live import table as live
from games.live.history import History, PlayedRound
from games.models import Kind, Match, Player, Round, Table, TableSeat
from games.services import bookmarks, news, runtime
from games.signals import match_finished, round_archived, table_copied

LOG_KEPT_MS = 30 * 60_000  # after the match is archived, for those still looking at the final scores


def archive_table(table_id: str) -> None:
    with all_clubs():
        table = Table.objects.select_related("club").filter(id=table_id).first()
    read = bookmarks.read_on(table_id, table.rounds_played if table else 0)
    if table:
        with club_scope(table.club):
            archive_history(table, read.played) if read else interrupt(table)
        if read:
            bookmarks.keep(table_id, read)
    finished = not read or read.played.table.stage == "finished"
    if table or finished:  # else its row may not have been committed yet
        seq = read.head.seq if read else 0
        runtime.run(lambda hub: hub.store.unmark(table_id, seq, LOG_KEPT_MS if finished else None))


def tables_to_archive() -> set[str]:
    """Those that are marked, and those that should have a log and have none."""
    with all_clubs():
        running = Table.objects.filter(status__in=[Table.Status.WAITING, Table.Status.PLAYING])
        table_ids = list(running.values_list("id", flat=True))
    return {*runtime.run(lambda hub: hub.store.marked()), *runtime.run(lambda hub: hub.store.gone(table_ids))}


@transaction.atomic
def archive_history(table: Table, played: History) -> None:
    state = played.table
    if not _lock_unfinished(table) or (state.seq < table.seq and _overtaken(table, state)):
        return
    copy_table(table, state)
    # A ranked match is kept even without a whole round, since leaving it counts.
    worth_keeping = state.results or (table.kind == Kind.RANKED and state.stage == "finished")
    if not played.started_at or not worth_keeping or table.kind == Kind.LESSON:
        return
    facts = {"kind": table.kind, "rule_changes": table.rule_changes, "started_at": _moment(played.started_at)}
    match, _ = Match.objects.get_or_create(club=table.club, table=table, defaults=facts)
    stored = match.rounds.count()
    new_rounds = [_store_round(match, number, round) for number, round in played.numbered_rounds() if number > stored]
    _store_players(match, played)
    for round in new_rounds:
        round_archived.send(Round, round=round)
    if state.ending:
        _finish(match, state.ending, _moment(state.at))
    news.tell_table(table.id, "result")


def copy_table(table: Table, state: live.Table) -> None:
    if state.number and table.status == Table.Status.WAITING:
        User.objects.filter(id__in=[seat.person.id for seat in state.seats if seat.person]).update(has_played=True)
    table.status = {"waiting": Table.Status.WAITING, "finished": Table.Status.FINISHED}.get(
        state.stage, Table.Status.PLAYING
    )
    table.seq, table.ending, table.size = state.seq, state.ending or "", state.size
    table.rule_changes, table.rounds_played = state.rules.changes(), len(state.results)
    table.host_id, table.barred = state.host, list(state.barred)
    table.save()
    table.seats.all().delete()
    TableSeat.objects.bulk_create(
        TableSeat(club=table.club, table=table, index=index, left=seat.left, **_occupant(seat))
        for index, seat in enumerate(state.seats)
    )
    table_copied.send(Table, table=table)


def _lock_unfinished(table: Table) -> bool:
    """An update takes the row's lock on every database, so archivings of one table take turns."""
    locked = Table.objects.filter(id=table.id).exclude(status=Table.Status.FINISHED).update(seq=F("seq"))
    table.refresh_from_db(from_queryset=Table.objects.select_related("club"))
    return bool(locked)


def _overtaken(table: Table, state: live.Table) -> bool:
    """The database has seen more of the log: either somebody read it after us, or the log has lost its tail."""
    return len(runtime.run(lambda hub: hub.store.read(table.id))) > state.seq


@transaction.atomic
def interrupt(table: Table) -> None:
    """Closes a table whose log is gone, unless it had finished. Its archived rounds stay."""
    if not _lock_unfinished(table):
        return
    table.status, table.ending = Table.Status.FINISHED, "interrupted"
    table.save()
    table_copied.send(Table, table=table)
    if match := Match.objects.filter(table=table).first():
        _finish(match, table.ending, timezone.now())


def _store_round(match: Match, number: int, round: PlayedRound) -> Round:
    return Round.objects.create(
        club=match.club,
        match=match,
        number=number,
        ended_at=_moment(round.ended_at),
        duration_ms=round.duration_ms,
        outcome=msgspec.to_builtins(round.result),
        by_bot=list(round.by_bot),
        play=msgspec.to_builtins(round.record),
    )


def _store_players(match: Match, played: History) -> None:
    seats = played.table.seats
    # From the stored rounds, so that the totals are the record's even if the log once lost its tail.
    totals = scoring.totals([round.result for round in match.rounds.only("match", "outcome")], len(seats))
    for index, (seat, conduct, total) in enumerate(zip(seats, played.conduct, totals, strict=True)):
        result = {
            "back": seat.back,
            "total": total,
            "place": 1 + sum(other > total for other in totals),
            "won": played.table.ending == "played" and total == max(totals) and totals.count(total) == 1,
            "left": bool(seat.person and (seat.left or seat.bot)),
            "moved": conduct.moved,
            "stand_in_ms": conduct.stand_in_ms,
        }
        Player.objects.update_or_create(club=match.club, match=match, seat=index, defaults=result | _occupant(seat))


def _finish(match: Match, ending: str, when: datetime) -> None:
    match.ending, match.finished_at = ending, when
    match.save()
    match_finished.send(Match, match=match)


def _occupant(seat: live.Seat) -> dict[str, object]:
    if seat.person:
        return {"user_id": seat.person.id, "bot_name": "", "bot": None}
    return {"user_id": None, "bot_name": seat.name, "bot": msgspec.to_builtins(seat.bot)}


def _moment(ms: int) -> datetime:
    return datetime.fromtimestamp(ms / 1000, UTC)
