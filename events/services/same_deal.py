"""A matchday that is one challenge for all, who count as one table. Call these under the event's lock."""

from datetime import datetime, timedelta
from functools import partial

from django.db import transaction
from django.utils import timezone

from events.models import Entry, Stage, StageSeat, StageTable
from events.services import notices, opening, results, uptime
from events.services.changes import update
from games.bots.profile import Profile
from games.models.challenges import Audience, Challenge, Entrant
from games.services.challenges import making
from games.services.challenges import results as challenges

BOT = Profile(3)
TIME_AFTER_AN_OUTAGE = timedelta(hours=12)


def open_deal(table: StageTable) -> None:
    stage, event, entries = table.stage, table.stage.event, opening.playing_at(table)
    assert stage.closes_at and event.rounds
    terms = making.fresh_terms(event.rules, [BOT] * (event.table_size - 1), event.rounds)
    challenge = making.unsaved(event.club, terms, Audience.EVENT)
    challenge.closes_at, challenge.event_path = stage.closes_at, event.url
    challenge.save(force_insert=True)
    Entrant.objects.bulk_create(Entrant(club=event.club, challenge=challenge, user=entry.user) for entry in entries)
    update(stage, challenge=challenge)
    now = timezone.now()
    warning = min((stage.closes_at - now) / 4, making.LONGEST_WARNING)
    update(table, state=StageTable.State.PLAYING, opened_at=now, remind_at=stage.closes_at - warning)
    notices.tell(event, entries, notices.DEAL_OPEN, stage.closes_at)


def let_in(entry: Entry) -> None:
    """A late entrant plays the deal that is open."""
    if (table := _open_table(entry)) and (challenge := table.stage.challenge):
        Entrant.objects.get_or_create(club=entry.club, challenge=challenge, user=entry.user)
        StageSeat.objects.get_or_create(
            club=entry.club, table=table, entry=entry, defaults={"index": table.seats.count()}
        )


def let_out(entry: Entry) -> None:
    if table := _open_table(entry):
        Entrant.objects.filter(challenge=table.stage.challenge_id, user=entry.user_id, table=None).delete()


def yet_to_play(table: StageTable) -> list[Entry]:
    slow = set(
        Entrant.objects.filter(challenge=table.stage.challenge_id, finished=False).values_list("user", flat=True)
    )
    return [entry for entry in opening.playing_at(table) if entry.user_id in slow]


def tend(table: StageTable) -> bool:
    """Closes the deal when its time is up or all have played. Says whether anything was due."""
    stage, challenge = table.stage, table.stage.challenge
    assert challenge
    making.lock(challenge)
    is_awaited = bool(yet_to_play(table))
    if is_awaited and challenge.is_open:
        return False
    if is_awaited and not stage.extended and uptime.up_since() > challenge.closes_at:
        _set_deadline(stage, challenge, timezone.now() + TIME_AFTER_AN_OUTAGE)
        notices.tell(stage.event, yet_to_play(table), notices.DEAL_DUE, stage.closes_at)
        return True
    if challenges.being_played(challenge):
        return False
    challenges.close(challenge)
    results.read_deal(table, challenge)
    return True


def end_now(stage: Stage) -> None:
    """Attempts that are under way are scored as they stand."""
    assert stage.challenge
    _set_deadline(stage, stage.challenge, timezone.now())
    for entrant in stage.challenge.entrants.filter(finished=False).select_related("table"):
        if entrant.table:
            transaction.on_commit(partial(opening.close, entrant.table, "expired"), robust=True)


def abandon(stage: Stage) -> None:
    if stage.challenge:
        end_now(stage)
        challenges.close(stage.challenge)


def _set_deadline(stage: Stage, challenge: Challenge, closes_at: datetime) -> None:
    update(stage, closes_at=closes_at, extended=True)
    update(challenge, closes_at=closes_at)


def _open_table(entry: Entry) -> StageTable | None:
    dealt = StageTable.objects.filter(stage__event=entry.event_id, stage__challenge__closes_at__gt=timezone.now())
    return dealt.filter(state=StageTable.State.PLAYING).select_related("stage__challenge").first()
