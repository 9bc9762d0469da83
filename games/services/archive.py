"""Copies what a log holds into the database. Any step may be repeated, or run twice at once."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop
from msgspec.structs import replace

from accounts.models import User
from clubs.scope import all_clubs, club_scope
from games.kinds import Archived
from games.live import table as live
from games.live.conduct import facts_of
from games.live.entries import Person
from games.live.fold import opened
from games.live.history import History
from games.live.seating import replace_person
from games.live.verdict import judge
from games.models import Match, Table, TableSeat
from games.models.inbox import Wording
from games.services import bookmarks, inbox, logs, match_rows, news, runtime
from games.services.finishing import finish, store_verdict
from games.services.history import careers
from games.signals import table_copied

LOG_KEPT_MS = 30 * 60_000  # after the match is archived, for those still looking at the final scores
REMOVED = Wording("removed_from_table", gettext_noop("You were removed from {actor}’s table"))


def archive_table(table_id: str) -> None:
    with all_clubs():
        table = Table.objects.select_related("club").filter(id=table_id).first()
    read = bookmarks.read_on(table_id, table.rounds_played if table else 0)
    if table:
        with club_scope(table.club):
            archive_history(table, read.played) if read else log_lost(table)
        if read:
            bookmarks.keep(table_id, read)
    finished = read.played.table.stage == "finished" if read else not (table and table.is_running)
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
    if not _lock_if_running(table) or (state.seq < table.seq and _overtaken(table, state)):
        return
    state = _with_guests_merged(state)
    _tell_the_removed(table, state)
    copy_table(table, state)
    if played.started_at and _leaves_a_match(table, state):
        match = match_rows.store(table, replace(played, table=state))
        # By the stored rounds, so that the verdict is the record's even if the log once lost its tail.
        verdict = judge(facts_of(replace(state, results=match_rows.results_of(match))))
        if state.ending:
            match.ending, match.finished_at = state.ending, match_rows.moment(state.at)
            finish(match, verdict)
        else:
            store_verdict(match, verdict)
            careers.update(match)
    if state.ending:
        table.kind.table_closed(table)


def copy_table(table: Table, state: live.Table) -> None:
    dealt_in = [person.user for person in state.participants]
    User.objects.filter(id__in=dealt_in, has_played=False).update(has_played=True)
    table.status = (
        Table.Status.FINISHED if state.ending else Table.Status.PLAYING if state.number else Table.Status.WAITING
    )
    table.seq, table.ending, table.size = state.seq, state.ending or "", state.size
    table.rule_changes, table.fixed_rounds = state.agreed_rules.changes(), state.opened.fixed_rounds
    table.even_out = state.even_out
    table.rounds_played, table.host_id, table.barred = len(state.results), state.host, state.still_barred
    table.save()
    table.seats.all().delete()
    TableSeat.objects.bulk_create(
        TableSeat(
            club=table.club,
            table=table,
            index=index,
            by=by,
            user_id=sitter.person.id if sitter else None,
            left=bool(sitter and sitter.left),
            successor_id=seat.successor.id if seat.successor else None,
            nertz_size=seat.nertz_size,
            **match_rows.bot_fields(seat),
        )
        for index, seat in enumerate(state.seats)
        for by, sitter in enumerate(seat.sitters or [None])
    )
    table_copied.send(Table, table=table)


@transaction.atomic
def log_lost(table: Table) -> None:
    """A running table whose log is gone goes on from its archived rounds if its kind can, and otherwise closes."""
    if not _lock_if_running(table):
        return
    if reopening := table.kind.reopening:
        if logs.is_gone(table):  # Somebody else may have reopened it while we waited for the lock.
            entry = logs.start(table.id, lambda at: reopening(table, at))
            copy_table(table, opened(entry))
        return
    table.status, table.ending = Table.Status.FINISHED, "interrupted"
    table.save()
    table_copied.send(Table, table=table)
    if match := Match.objects.filter(table=table).select_related("club", "table").first():
        match.ending, match.finished_at = table.ending, timezone.now()
        finish(match, judge(match_rows.facts_of(match)))
    table.kind.table_closed(table)
    news.tell_table(table.id, "result")


def _with_guests_merged(state: live.Table) -> live.Table:
    """A log hears that a guest was merged into an account only after the database has, and may not have yet."""
    merged = User.objects.filter(pk__in={*state.occupants, *state.barred}, merged_into__isnull=False)
    for guest, account, name in merged.values_list("pk", "merged_into", "merged_into__username"):
        if account and account not in state.occupants:
            state = replace_person(state, guest, Person(account, name))
    return state


def _tell_the_removed(table: Table, state: live.Table) -> None:
    """Those who have been removed from the waiting room since the row was last copied."""
    removed = set(state.barred) - set(table.barred)
    if removed and table.kind.policy.hosted and table.status == Table.Status.WAITING and table.host:
        inbox.notify(User.objects.filter(pk__in=removed), REMOVED, table.url, actor=table.host, club=table.club)
        news.tell_table(table.id, "room")


def _lock_if_running(table: Table) -> bool:
    """Reads the row afresh, and holds it until the transaction ends, so that archivings of one table take turns."""
    table.refresh_from_db(
        from_queryset=Table.objects.select_for_update(no_key=True, of=["self"]).select_related("club")
    )
    return table.is_running


def _overtaken(table: Table, state: live.Table) -> bool:
    """The database has seen more of the log: either somebody read it after us, or the log has lost its tail."""
    return len(runtime.run(lambda hub: hub.store.read(table.id))) > state.seq


def _leaves_a_match(table: Table, state: live.Table) -> bool:
    archived = table.kind.archived
    return archived is not Archived.NEVER and bool(state.results or (archived is Archived.ONCE_DEALT and state.ending))
