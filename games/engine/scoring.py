"""A round's scores, and who has won the match."""

from collections.abc import Sequence

from msgspec import Struct

from games.engine.cards import KING, RANK
from games.engine.round import End, Round
from games.engine.rules import Rules


class Score(Struct, frozen=True):
    played: int
    left: int
    bonus: int
    points: int


class Result(Struct, frozen=True):
    end: End
    caller: int | None
    scores: tuple[Score, ...]


def score(round: Round, seat: int) -> Score:
    rules, hand = round.rules, round.hands[seat]
    bonus = rules.call_bonus if round.caller == seat else 0
    if rules.king_bonus:
        bonus += rules.king_bonus * sum(RANK[card] == KING for card in hand.played)
    played, left = len(hand.played), len(hand.nertz)
    return Score(played, left, bonus, points=played - rules.penalty * left + bonus)


def result(round: Round) -> Result:
    return Result(round.end, round.caller, tuple(score(round, seat) for seat in range(len(round.hands))))


def totals(results: Sequence[Result], seats: int) -> tuple[int, ...]:
    return tuple(sum(result.scores[seat].points for result in results) for seat in range(seats))


def winner(rules: Rules, results: Sequence[Result]) -> int | None:
    """Who has won after these finished rounds, if anybody has."""
    if not results:
        return None
    sums = totals(results, len(results[0].scores))
    best = max(sums)
    may_end = best >= rules.target or len(results) >= rules.max_rounds
    return sums.index(best) if may_end and sums.count(best) == 1 else None
