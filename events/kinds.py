"""An event's two kinds of table: online, and with real cards.

Their hooks run while a table's or a pad's row is held, so they never wait for the event's lock. They copy the running
scores, and leave the result to the task that moves the event on.
"""

from dataclasses import replace

from django.db.models import Q
from django.utils.translation import gettext_lazy
from msgspec import structs

from events.models import StageTable
from events.services import scores
from events.services.changes import show
from events.signals import event_changed
from games.kinds import Listed, do_nothing, register
from games.models import Round, Table
from games.services.ranked.queue import RANKED
from pads.kind import BY_HAND


def show_round(round: Round) -> None:
    if table := StageTable.objects.filter(table=round.match.table_id).select_related("stage__event").first():
        scores.copy_from_match(table, round.match)
        show(table.stage.event)


def report_closing(live: Table) -> None:
    if event_id := StageTable.objects.filter(table=live).values_list("stage__event", flat=True).first():
        event_changed.send(StageTable, event_id=event_id)


EVENT = register(
    replace(
        RANKED,
        name="event",
        label=gettext_lazy("Event"),
        policy=structs.replace(RANKED.policy, summoned=True),
        listed=Listed.NEVER,  # The event's page lists them.
        table_template="events/table/strip.html",
        confirm_template="events/table/confirm.html",
        result_template="events/table/result.html",
        match_template="events/table/match.html",
        rated=False,
        round_stored=show_round,
        match_finished=do_nothing,
        table_closed=report_closing,
    )
)

EVENT_BY_HAND = register(
    replace(BY_HAND, name="event_hand", label=gettext_lazy("Event with real cards"), public_matches=Q())
)
