"""The score pad of a table with real cards. Anybody at the table writes on it, and so does the organizer."""

from accounts.models import User
from clubs.permissions import Visitor
from events.acts import Act
from events.kinds import EVENT_BY_HAND
from events.models import Entry, Stage, StageTable
from events.services import scores
from events.services.access import may_organize, seat_of
from events.services.changes import audit, show, update
from events.signals import event_changed
from games.models import Participant
from games.services.standings import keeping as standings
from pads.models import Pad
from pads.stewards import STEWARDS, Steward


def table_of(pad: Pad) -> StageTable | None:
    return StageTable.objects.filter(pad=pad).select_related("stage__event__club").first()


def may_write(pad: Pad, viewer: Visitor) -> bool:
    """Its players may put a slip right until the stage is over, or the organizer has ruled."""
    if (table := table_of(pad)) is None:
        return False
    if may_organize(table.stage.event, viewer):
        return True
    seat = seat_of(table, viewer) if table.stage.state == Stage.State.RUNNING and not table.overruled else None
    return seat is not None and seat.entry.state != Entry.State.REMOVED


def places_given(pad: Pad) -> dict[int, int | None] | None:
    table = table_of(pad)
    return dict(table.seats.values_list("index", "place")) if table and table.overruled else None


def note_change(pad: Pad, actor: User | None) -> None:
    """Writing on a pad that has given a result is a correction."""
    if (table := table_of(pad)) is None:
        return
    event = table.stage.event
    if actor and table.is_finished:
        update(table, corrected=True)
        audit(event, actor, Act.CORRECTED, table, note="score pad")
    update(table, pad_changed=True)
    scores.copy_from_pad(table, pad)
    _credit_partners(table, pad)
    show(event)
    event_changed.send(StageTable, event_id=event.pk)


def page_of(pad: Pad) -> str | None:
    return table.stage.event.url if (table := table_of(pad)) else None


def _credit_partners(table: StageTable, pad: Pad) -> None:
    """A pad's seat stands for one person, so the second of a pair is added to its match here."""
    partners = dict(table.seats.exclude(entry__partner=None).values_list("entry__user", "entry__partner"))
    for first in Participant.objects.filter(match=pad.match_id, user__in=partners):
        like_the_first = {name: getattr(first, name) for name in ("club", "match", "seat", "rounds_played", "result")}
        Participant.objects.create(user_id=partners[first.user_id], **like_the_first)
    if partners and pad.match:
        standings.update(pad.match)


STEWARDS[EVENT_BY_HAND.name] = Steward(may_write, places_given, note_change, page_of)
