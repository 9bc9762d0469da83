"""The part of the fold that keeps how each person takes part, which is what the verdict goes by."""

from msgspec.structs import replace

from games.live.table import Table
from games.live.verdict import Conduct, MatchFacts

# A table with a bot is never silent for longer, unless the server is down; and that is held against nobody.
LONGEST_SILENCE_MS = 5000


def dealt(table: Table) -> Table:
    """Whoever is dealt cards for the first time takes part from this round on."""
    known = {person.user for person in table.participants}
    joined = (
        Conduct(seat.person.id, index, first_round=table.number)
        for index, seat in enumerate(table.seats)
        if seat.person and seat.person.id not in known
    )
    return seats_changed(replace(table, participants=(*table.participants, *joined), movers=()))


def moved(table: Table, seat: int) -> Table:
    """Counts the round for the seat's person, at the first move in it that is their own."""
    person = table.seats[seat].person
    if person is None or person.id in table.movers or table.seats[seat].bot:
        return table
    people = tuple(
        replace(one, rounds_played=one.rounds_played + 1) if one.user == person.id else one
        for one in table.participants
    )
    return replace(table, participants=people, movers=(*table.movers, person.id))


def seats_changed(table: Table) -> Table:
    """Notes who is gone now. Time with a stand-in is added up here, so that a move need not do it."""

    def now(person: Conduct) -> Conduct:
        seat = table.seats[person.seat]
        return replace(person, gone=seat.left or seat.bot is not None)

    return replace(table, participants=tuple(map(now, _up_to_date(table))), uncounted_ms=0)


def facts_of(table: Table) -> MatchFacts:
    return MatchFacts(table.policy.judging, table.ending or "", len(table.results), table.totals, _up_to_date(table))


def _up_to_date(table: Table) -> tuple[Conduct, ...]:
    return tuple(
        replace(person, stand_in_ms=person.stand_in_ms + table.uncounted_ms) if person.gone else person
        for person in table.participants
    )
