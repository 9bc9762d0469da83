"""The one place that says who won a match. The final screen and the archive both get their answer here."""

from collections.abc import Sequence
from enum import StrEnum, auto

from msgspec import Struct
from msgspec.structs import replace

from games.engine import scoring
from games.live.policy import Judging

STAND_IN_LIMIT_MS = 60_000  # of play in all; among people, more than this is the same as leaving
PLAYERS_ENDINGS = ("played", "abandoned")  # every other ending is the server's or a moderator's doing
UNPLAYED = "unplayed"  # why a match is void when fewer than two people moved


class Result(StrEnum):
    """What a match was for one person."""

    WON = auto()
    TIED = auto()  # for first place
    LOST = auto()
    PARTIAL = auto()  # they played too few of its rounds to win or lose it
    UNFINISHED = auto()
    VOID = auto()
    UNPLACED = auto()  # there was nobody to win against, or not yet


COUNTED = (Result.WON, Result.TIED, Result.LOST, Result.PARTIAL)  # as a match played


class Conduct(Struct, frozen=True):
    """How one person took part."""

    user: int
    seat: int
    first_round: int = 1
    rounds_played: int = 0  # in which they made a move themselves
    stand_in_ms: int = 0  # of play while they were gone
    gone: bool = False  # they have left, or have been away for so long that nobody waits for them


class MatchFacts(Struct, frozen=True):
    """All that a match is judged by."""

    judging: Judging
    ending: str  # empty while it runs
    rounds: int  # that were played out
    totals: tuple[int, ...]  # of each seat
    people: tuple[Conduct, ...]
    absentees: frozenset[int] = frozenset()  # the seats that had no cards in some round


class Judged(Struct, frozen=True):
    user: int
    seat: int
    result: Result
    left: bool  # the match is held against them as a leaver
    rounds_played: int


class Verdict(Struct, frozen=True):
    places: tuple[int | None, ...]  # of each seat, from 1; equals share one, and a seat that takes none has None
    placed: int  # how many took a place
    winner: int | None  # a seat
    people: tuple[Judged, ...]
    void: str | None = None  # why the match counts for nothing

    def of(self, user: int) -> Judged:
        return next(person for person in self.people if person.user == user)


Rank = tuple[int, ...]  # sorts the better first


def absentees(results: Sequence[scoring.Result]) -> frozenset[int]:
    return frozenset(seat for result in results for seat in result.absent)


def judge(facts: MatchFacts) -> Verdict:
    match facts.judging:
        case "seats":
            return _among_seats(facts)
        case "people":
            return _among_people(facts)
        case "elsewhere":
            people = tuple(_judged(person, Result.UNPLACED, left=False) for person in facts.people)
            return Verdict((None,) * len(facts.totals), 0, None, people)


def forecast(facts: MatchFacts, user: int, *, leaves: bool) -> Verdict:
    """The verdict of a running match if the scores stay as they are, and this person leaves now or plays to the end.

    Whoever else is here plays to the end, and whoever is gone stays away.
    """
    rounds = facts.rounds + 1

    def in_the_end(person: Conduct) -> Conduct:
        gone = leaves if person.user == user else person.gone
        return replace(person, gone=gone, rounds_played=person.rounds_played if gone else rounds)

    people = tuple(map(in_the_end, facts.people))
    ending = "abandoned" if all(person.gone for person in people) else "played"
    return judge(replace(facts, ending=ending, rounds=rounds, people=people))


def against_entrants(verdict: Verdict, place: int, entrants: int, *, shared: bool) -> Verdict:
    """For a match that was judged "elsewhere", once its one person has a place among all who played the same deal."""
    [person] = verdict.people
    result = Result.LOST if place > 1 else Result.TIED if shared else Result.WON if entrants > 1 else Result.UNPLACED
    places = tuple(place if seat == person.seat else None for seat in range(len(verdict.places)))
    return Verdict(places, entrants, person.seat if result == Result.WON else None, (replace(person, result=result),))


def voided(verdict: Verdict, reason: str) -> Verdict:
    """The same match, counting for nothing and held against nobody."""
    people = tuple(replace(person, result=Result.VOID, left=False) for person in verdict.people)
    return replace(verdict, winner=None, people=people, void=reason)


def ranked_again(places: Sequence[int | None]) -> list[int | None]:
    """The same order, numbered as places are: 1, 2, 2, 4."""
    taken = [place for place in places if place is not None]
    return [None if place is None else 1 + sum(other < place for other in taken) for place in places]


def overruled(verdict: Verdict, places: Sequence[int | None]) -> Verdict:
    """The same match with each seat's place given by hand. It counts for nothing for a seat without one."""
    ranked = ranked_again(places)
    firsts = [seat for seat, place in enumerate(ranked) if place == 1]

    def judged_again(person: Judged) -> Judged:
        place = ranked[person.seat]
        first = Result.WON if len(firsts) == 1 else Result.TIED
        result = Result.VOID if place is None else first if place == 1 else Result.LOST
        return replace(person, result=result, left=person.left and place == verdict.places[person.seat])

    winner = firsts[0] if len(firsts) == 1 else None
    return Verdict(tuple(ranked), len(ranked) - ranked.count(None), winner, tuple(map(judged_again, verdict.people)))


def _among_seats(facts: MatchFacts) -> Verdict:
    """Bots take places too, and whoever left is behind those who stayed."""
    leavers = {person.user for person in facts.people if person.gone}
    deserted = {person.seat for person in facts.people} - {person.seat for person in facts.people if not person.gone}
    ranks: dict[int, Rank] = {seat: (seat in deserted, -total) for seat, total in enumerate(facts.totals)}
    return _placed(facts, ranks, leavers, decided=facts.ending == "played")


def _among_people(facts: MatchFacts) -> Verdict:
    """Bots only set the pace. Whoever left, was away too long or never moved is last."""
    people = facts.people
    by_total: dict[int, Rank] = {person.seat: (-facts.totals[person.seat],) for person in people}
    if not facts.ending:
        return _placed(facts, by_total, set(), decided=False)
    if facts.ending not in PLAYERS_ENDINGS:
        return voided(_placed(facts, by_total, set(), decided=False), facts.ending)

    idlers = [person for person in people if not person.rounds_played]
    if len({person.seat for person in people if person.rounds_played}) < 2:
        # Somebody who was still there when it was called off in its first round may just have had no time to move.
        at_fault = {person.user for person in idlers if person.gone or facts.rounds}
        verdict = voided(_placed(facts, by_total, set(), decided=False), UNPLAYED)
        return replace(verdict, people=tuple(replace(one, left=one.user in at_fault) for one in verdict.people))

    out = {person.user for person in people if person in idlers or person.stand_in_ms > STAND_IN_LIMIT_MS}
    if facts.ending == "played":
        leavers = out | {person.user for person in people if person.gone}
    elif len({person.seat for person in people if person.user not in out}) == 1:
        leavers = out  # Nobody has to play on alone against bots.
    else:
        # Everybody left. The scores stand, or whoever was behind would get a draw by leading the way out.
        own = {p: (p in idlers, p.user in out, *by_total[p.seat], p.stand_in_ms) for p in people}
        ranks = {seat: min(rank for p, rank in own.items() if p.seat == seat) for seat in by_total}  # a pair's better
        return _placed(facts, ranks, {person.user for person in people}, decided=True)
    stayed = {person.seat: (0, *by_total[person.seat]) for person in people if person.user not in leavers}
    return _placed(facts, {seat: stayed.get(seat, (1,)) for seat in by_total}, leavers, decided=True)


def _placed(facts: MatchFacts, ranks: dict[int, Rank], leavers: set[int], *, decided: bool) -> Verdict:
    """Places the seats that have a rank, and says what that is for each person."""
    places = {seat: 1 + sum(other < rank for other in ranks.values()) for seat, rank in ranks.items()}
    firsts = [seat for seat, place in places.items() if place == 1 and not _all_left(facts.people, seat, leavers)]

    def result(person: Conduct) -> Result:
        if not decided:
            return Result.UNFINISHED
        first = person.seat in firsts and person.user not in leavers
        missed_deals = person.first_round > 1 or person.seat in facts.absentees
        if 2 * person.rounds_played < facts.rounds and (first or missed_deals):
            return Result.PARTIAL
        return Result.LOST if not first else Result.WON if len(firsts) == 1 else Result.TIED

    return Verdict(
        places=tuple(places.get(seat) for seat in range(len(facts.totals))),
        placed=len(places),
        winner=firsts[0] if decided and len(firsts) == 1 else None,
        people=tuple(_judged(person, result(person), left=person.user in leavers) for person in facts.people),
    )


def _all_left(people: Sequence[Conduct], seat: int, leavers: set[int]) -> bool:
    users = {person.user for person in people if person.seat == seat}
    return bool(users) and users <= leavers


def _judged(person: Conduct, result: Result, *, left: bool) -> Judged:
    return Judged(person.user, person.seat, result, left, person.rounds_played)
