"""Copies card points to an event's seats as the rounds come in. It needs no lock, so archiving can call it."""

from collections.abc import Iterator

from events.models import StageSeat, StageTable
from games.models import Match, Participant
from games.services.match_rows import results_of
from pads.models import Pad
from pads.services.scores import scores_of


def seats_in(match: Match, table: StageTable) -> Iterator[tuple[StageSeat, list[Participant]]]:
    """Each of the table's seats, with those who played it in this live match."""
    played = {one.user_id: one for one in match.participants.select_related("seat")}
    seats = list(table.seats.select_related("entry__user", "entry__partner"))
    entered = {user_id for seat in seats for user_id in seat.entry.user_ids}
    # A guest who was merged into the account of an entrant at another table has kept the entry, but not the match.
    heirs = {user_id: one for user_id, one in played.items() if user_id not in entered}
    for seat in seats:
        found = (played.get(person.pk) or heirs.get(person.merged_into_id or 0) for person in seat.entry.people)
        yield seat, [one for one in found if one]


def copy_from_match(table: StageTable, match: Match) -> None:
    results = results_of(match)
    for seat, people in seats_in(match, table):
        if people:
            _store(seat, [result.scores[people[0].seat.index].points for result in results])


def copy_from_pad(table: StageTable, pad: Pad) -> None:
    results = scores_of(pad).results
    for seat in table.seats.all():
        _store(seat, [result.scores[seat.index].points for result in results if seat.index not in result.absent])


def _store(seat: StageSeat, round_scores: list[int]) -> None:
    StageSeat.objects.filter(pk=seat.pk).update(round_scores=round_scores)
