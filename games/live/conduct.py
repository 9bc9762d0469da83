"""The part of the fold that keeps how each person takes part, which is what the verdict goes by."""

from msgspec.structs import replace

from games.live.table import Seat, Table
from games.live.verdict import Conduct, MatchFacts, absentees

# A table with a bot is never silent for longer, unless the server is down; and that is held against nobody.
LONGEST_SILENCE_MS = 5000


def dealt(table: Table) -> Table:
    """Whoever is dealt cards for the first time takes part from this round on."""
    known = {person.user for person in table.participants}
    joined = (
        Conduct(sitter.person.id, index, first_round=table.number)
        for index, seat in enumerate(table.seats)
        for sitter in seat.sitters
        if sitter.person.id not in known
    )
    return seats_changed(replace(table, participants=(*table.participants, *joined), movers=()))


def moved(table: Table, index: int, by: int) -> Table:
    """Counts the round for a person, at the first move in it that is their own."""
    seat = table.seats[index]
    if seat.bot or not seat.sitters or (person := seat.sitters[by].person).id in table.movers:
        return table
    people = tuple(
        replace(one, rounds_played=one.rounds_played + 1) if one.user == person.id else one
        for one in table.participants
    )
    return replace(table, participants=people, movers=(*table.movers, person.id))


def seats_changed(table: Table) -> Table:
    """Notes who is gone now. Time with a stand-in is added up here, so that a move need not do it."""
    gone = {one.person.id for seat in table.seats for one in seat.sitters if one.left or _is_deserted(seat)}
    participants = tuple(replace(person, gone=person.user in gone) for person in _up_to_date(table))
    return replace(table, participants=participants, uncounted_ms=0)


def facts_of(table: Table) -> MatchFacts:
    rounds, people = len(table.results), _up_to_date(table)
    return MatchFacts(table.policy.judging, table.ending or "", rounds, table.totals, people, absentees(table.results))


def _is_deserted(seat: Seat) -> bool:
    """Nobody has to stay at their screen while they sit out, or while their partner plays on."""
    return not seat.sits_out and all(sitter.gone for sitter in seat.sitters)


def _up_to_date(table: Table) -> tuple[Conduct, ...]:
    return tuple(
        replace(person, stand_in_ms=person.stand_in_ms + table.uncounted_ms) if person.gone else person
        for person in table.participants
    )
