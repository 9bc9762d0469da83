"""What a pad's numbers come to. Its page and its saved match both get their answer here."""

from dataclasses import dataclass

from games.engine import scoring
from games.live.verdict import Conduct, MatchFacts, Verdict, judge, overruled
from pads import counting
from pads.models import Pad, PadSeat


@dataclass(frozen=True)
class Scores:
    seats: list[PadSeat]
    results: list[scoring.Result]
    totals: tuple[int, ...]  # of each seat
    is_decided: bool  # by the rules, and not just by stopping
    is_over: bool
    contenders: list[PadSeat]  # those who have played a round; the verdict and the saved match have only these
    verdict: Verdict

    @property
    def places(self) -> dict[PadSeat, int | None]:
        return dict(zip(self.contenders, self.verdict.places, strict=True))


def scores_of(pad: Pad) -> Scores:
    seats, rules = list(pad.seats.select_related("user")), pad.rules
    results = counting.results_of(rules, pad.rounds, len(seats))
    totals = scoring.totals(results, len(seats))
    is_decided = len(results) >= rules.max_rounds if pad.fixed_rounds else scoring.winner(rules, results) is not None
    is_over = is_decided or pad.stopped
    contenders = [seats[index] for index in scoring.contenders(results, len(seats))]
    people = tuple(
        Conduct(seat.member_id, at, rounds_played=sum(seat.index not in result.absent for result in results))
        for at, seat in enumerate(contenders)
        if seat.member_id
    )
    facts = MatchFacts(
        judging=pad.kind.policy.judging,
        ending="played" if is_over else "",
        rounds=len(results),
        totals=tuple(totals[seat.index] for seat in contenders),
        people=people,
    )
    verdict = judge(facts)
    if is_over and pad.steward and (given := pad.steward.places(pad)):
        verdict = overruled(verdict, [given.get(seat.index) for seat in contenders])
    return Scores(seats, results, totals, is_decided, is_over, contenders, verdict)
