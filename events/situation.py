"""Where one player stands in an event right now, and what comes next for them."""

from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from functools import cached_property

from django.utils import timezone

from clubs.permissions import Visitor
from events.models import Entry, Event, Stage, StageSeat, StageTable
from events.services.access import entry_of
from events.services.overview import url_of
from events.standings import table_points
from games.models import TableSeat
from games.models.challenges import Entrant


@dataclass(frozen=True)
class Situation:
    event: Event
    entry: Entry | None
    stages: list[Stage]
    seat: StageSeat | None  # their latest
    seats: list[StageSeat]  # everybody's at that table
    missed: bool = False  # it plays online without them, though they may have rejoined since

    @property
    def table(self) -> StageTable | None:
        """The one that they still have to play at."""
        is_due = self.entry and self.entry.is_playing and not (self.event.is_over or self.missed)
        return self.seat.table if is_due and self.seat and not self.seat.table.is_finished else None

    @property
    def table_url(self) -> str | None:
        return url_of(self.table) if self.table else None

    @cached_property
    def has_played_the_deal(self) -> bool:
        """Of a matchday on the same deal that is still open."""
        if not (self.entry and self.table and self.table.stage.challenge_id):
            return False
        return Entrant.objects.filter(
            challenge=self.table.stage.challenge_id, user=self.entry.user_id, finished=True
        ).exists()

    @property
    def points(self) -> Fraction | None:
        """What their latest table gave them, once it has finished."""
        if not (self.seat and self.seat.table.is_finished):
            return None
        return table_points({seat.entry_id: seat.place for seat in self.seats})[self.seat.entry_id]

    @property
    def next_stage(self) -> Stage | None:
        return next((stage for stage in self.stages if not stage.has_begun), None)

    @property
    def is_stage_running(self) -> bool:
        return any(stage.state == Stage.State.RUNNING for stage in self.stages)

    @property
    def accepted(self) -> list[str]:
        """Who has agreed to the proposed time."""
        return [str(seat) for seat in self.seats if seat.accepted]

    @property
    def here(self) -> list[StageSeat]:
        """Those who would play now, ahead of the appointment."""
        return [seat for seat in self.seats if _is_ahead(seat.here_until)]

    @property
    def opponents(self) -> list[str]:
        return [str(seat) for seat in self.seats if seat != self.seat]


def situation_of(event: Event, user: Visitor) -> Situation:
    entry = entry_of(event, user)
    stages = {stage.pk: stage for stage in event.stages.all()}
    # A stage may be seated early, while the one before is still on: the table to play first comes first.
    own = list(entry.seats.select_related("table").order_by("table__stage__number")) if entry else []
    own = [seat for seat in own if seat.table.stage_id in stages]
    if not own:
        return Situation(event, entry, list(stages.values()), None, [])
    seat = next((seat for seat in own if not seat.table.is_finished), own[-1])
    seat.table.stage = stages[seat.table.stage_id]
    seats = list(seat.table.seats.select_related("entry__user", "entry__partner"))
    live = seat.table.table_id
    missed = bool(live) and not TableSeat.objects.filter(table=live, user=user.pk).exists()
    return Situation(event, entry, list(stages.values()), seat, seats, missed)


def _is_ahead(moment: datetime | None) -> bool:
    return moment is not None and moment > timezone.now()
