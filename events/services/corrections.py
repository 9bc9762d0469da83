"""The organizer sets a table's places. Its match gets the same as a new verdict, so that every page agrees."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.text import clean_line
from events.acts import Act
from events.models import Event, StageTable
from events.services import notices, opening, results, scores
from events.services.changes import as_organizer, audit, update
from games.live.verdict import against_entrants, judge, overruled, ranked_again
from games.models import Match
from games.services import finishing, match_rows
from pads.models import Pad
from pads.services.access import changing as changing_pad

REASON_LENGTH = 200


def correct(table: StageTable, actor: User, places: results.Places, reason: str = "") -> None:
    """`places` are by the entries' ids, with None for a no-show. With real cards, it can be the first result."""
    event = table.stage.event
    with as_organizer(event, actor, table, table.stage, even_if_over=True):
        # A pad is always locked before its table's row is written.
        pad = Pad.objects.select_for_update(no_key=True).filter(pk=table.pad_id).first()
        seats = list(table.seats.all())
        _check(table, places, [seat.entry_id for seat in seats])
        before = [seat.place for seat in seats]
        after = ranked_again([places[seat.entry_id] for seat in seats])
        if table.is_finished and before == after:
            return
        was_finished = table.is_finished
        update(table, overruled=True, corrected=table.corrected or was_finished)
        results.record(
            table, places, [seat.entry_id for seat in seats if seat.left and seat.place == places[seat.entry_id]]
        )
        if pad:
            _correct_pad(table, pad)
        elif table.stage.challenge_id:
            _correct_attempts(table)
        elif table.match:
            _correct_match(table, table.match)
        note = f"{_listed(before)} → {_listed(after)}. {clean_line(reason)[:REASON_LENGTH]}".strip()
        audit(event, actor, Act.CORRECTED, table, note=note)
        if was_finished:
            notices.tell(event, opening.entries_at(table), notices.CORRECTED)


def _check(table: StageTable, places: results.Places, entry_ids: list[int]) -> None:
    is_at_a_kitchen_table = table.real_cards and table.state == StageTable.State.PLAYING
    if table.stage.event.state == Event.State.CANCELED or not (table.is_finished or is_at_a_kitchen_table):
        raise ValidationError(_("This table has no result to correct."), "no_result")
    if places.keys() != set(entry_ids):
        raise ValidationError(_("Give everybody at the table a place, or mark them as a no-show."), "wrong_entrants")
    if any(place is not None and not 1 <= place <= len(entry_ids) for place in places.values()):
        message = _("Choose a number from %(least)d to %(most)d.")
        raise ValidationError(message, "out_of_range", {"least": 1, "most": len(entry_ids)})


def _correct_match(table: StageTable, match: Match) -> None:
    by_seat = {people[0].seat.index: seat.place for seat, people in scores.seats_in(match, table) if people}
    verdict = match.verdict()
    finishing.correct(match, overruled(verdict, [by_seat.get(index) for index in range(len(verdict.places))]))


def _correct_pad(table: StageTable, pad: Pad) -> None:
    """The pad asks its table for the places. One that was never used is not needed any more."""
    if pad.counted:
        with changing_pad(pad):
            pad.stopped = True
    else:
        update(table, pad=None)
        pad.delete()


def _correct_attempts(table: StageTable) -> None:
    places = {seat.entry.user_id: seat.place for seat in table.seats.select_related("entry")}
    taken = [place for place in places.values() if place]
    for match in Match.objects.filter(table__entrant__challenge=table.stage.challenge_id, table__entrant__ranked=True):
        verdict = judge(match_rows.facts_of(match))
        if place := places.get(verdict.people[0].user):
            verdict = against_entrants(verdict, place, len(taken), shared=taken.count(place) > 1)
        finishing.finish(match, verdict)


def _listed(places: list[int | None]) -> str:
    return " ".join(str(place or "–") for place in places)
