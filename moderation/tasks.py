import time
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
from celery import shared_task
from django.core.cache import cache

from clubs import evasion
from clubs.members import changing
from clubs.permissions import why_cannot_play
from clubs.scope import all_clubs, club_scope
from games.live import decide
from games.live.store import LogGone, StoreUnavailable
from games.models import Match, Table, TableSeat
from games.services import logs
from games.services.access import RUNNING
from moderation import fair_play
from moderation.models import Report
from moderation.services import evidence, reports

HEARTBEAT = "moderation:heartbeat"
until_the_store_answers = shared_task(autoretry_for=(StoreUnavailable,), retry_backoff=True, max_retries=8)


@until_the_store_answers
def vacate_seats(user_id: int) -> None:
    """An open socket gives up its own seat. This reaches the seats of a player who is not connected."""
    with all_clubs():
        held = TableSeat.objects.filter(user_id=user_id, left=False, table__status__in=RUNNING)
        seats = list(held.select_related("table", "club", "user"))
    for seat in seats:
        if seat.user and why_cannot_play(seat.user, seat.club):
            with suppress(LogGone):
                logs.submit(seat.table, partial(decide.leave, user=user_id))


@until_the_store_answers
def close_tables(club_id: int) -> None:
    with all_clubs():
        running = list(Table.objects.filter(club_id=club_id, status__in=RUNNING))
    for table in running:
        with suppress(LogGone):
            logs.submit(table, partial(decide.close, ending="closed"))


@shared_task
def check_fair_play(match_id: int) -> None:
    """Opens a case, and never punishes. Running it twice reports once."""
    with all_clubs():
        match = Match.objects.select_related("club", "table").get(pk=match_id)
    with club_scope(match.club):
        measured = fair_play.measure(match.record(), list(match.rounds.values_list("by_bot", flat=True)))
        for player in match.participants.select_related("user", "seat"):
            # Two people can be quicker than one can.
            if (figures := measured[player.seat.index]).inhuman and not player.seat.is_pair:
                with changing(match.club):
                    facts: dict[str, Any] = {"table": match.table, "topic": Report.Topic.TIMING}
                    if not Report.objects.filter(case__subject=player.user, **facts).exists():
                        timing = msgspec.to_builtins(figures) | {"human_ms": fair_play.HUMAN_MS}
                        found = {"match": evidence.match_at(match.table), "timing": timing}
                        reports.add_to_case(match.club, player.user, evidence=found, **facts)


@shared_task
def erase_old_evidence() -> None:
    evidence.erase_old()
    evasion.forget_addresses()


@shared_task
def heartbeat() -> None:
    """Shows the dashboard that periodic tasks are being sent, and run."""
    cache.set(HEARTBEAT, time.time(), None)
