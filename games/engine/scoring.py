"""A round's scores, and who has won the match."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from games.engine.cards import KING, RANK
from games.engine.round import End, Round
from games.engine.rules import Rules


class Score(Struct, frozen=True):
    played: int
    left: int
    bonus: int
    points: int


NO_SCORE = Score(0, 0, 0, 0)


class Result(Struct, frozen=True, omit_defaults=True):
    end: End
    caller: int | None
    scores: tuple[Score, ...]
    absent: tuple[int, ...] = ()  # the seats that had no cards, and so have NO_SCORE

    def widened(self, seats: int) -> "Result":
        """For a table that has since grown to this many seats."""
        later = range(len(self.scores), seats)
        return replace(self, scores=self.scores + (NO_SCORE,) * len(later), absent=(*self.absent, *later))


def score(round: Round, seat: int) -> Score:
    rules, hand = round.rules, round.hands[seat]
    kings = sum(RANK[card] == KING for card in hand.played) if rules.king_bonus else 0
    return tally(rules, len(hand.played), len(hand.nertz), kings, round.caller == seat)


def tally(rules: Rules, played: int, left: int, kings: int, called: bool) -> Score:
    """One seat's score, from the counts of its cards."""
    bonus = rules.call_bonus * called + rules.king_bonus * kings
    return Score(played, left, bonus, points=played - rules.penalty * left + bonus)


def result(round: Round) -> Result:
    scores = tuple(score(round, seat) for seat in range(len(round.hands)))
    return Result(round.end, round.caller, scores, round.absent)


def totals(results: Sequence[Result], seats: int) -> tuple[int, ...]:
    return tuple(sum(result.scores[seat].points for result in results) for seat in range(seats))


def contenders(results: Sequence[Result], seats: int) -> list[int]:
    """The seats that have played a round. No other can win, or stand in a winner's way."""
    return [seat for seat in range(seats) if any(seat not in result.absent for result in results)]


def winner(rules: Rules, results: Sequence[Result]) -> int | None:
    """Who has won after these finished rounds, if anybody has."""
    if not results:
        return None
    sums = totals(results, len(results[0].scores))
    seats = contenders(results, len(sums))
    best = max(sums[seat] for seat in seats)
    leaders = [seat for seat in seats if sums[seat] == best]
    may_end = best >= rules.target or len(results) >= rules.max_rounds
    return leaders[0] if may_end and len(leaders) == 1 else None
