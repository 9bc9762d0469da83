"""Whether to call, once the nertz pile is empty."""

from collections.abc import Sequence

from games.engine.rules import Rules


def would_lose_match(rules: Rules, seat: int, totals: Sequence[int], round_number: int) -> bool:
    """Whether a call hands the match to another seat. The totals include this round so far."""
    final = [total + rules.call_bonus * (index == seat) for index, total in enumerate(totals)]
    best = max(final)
    ends = best >= rules.target or round_number >= rules.max_rounds
    return ends and final.count(best) == 1 and final[seat] < best
