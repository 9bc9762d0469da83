"""About how long an event takes."""

from math import ceil

from events.standings import knockout_plan

# From scripts/match_lengths.py: a match to 100 takes about 25 minutes.
MINUTES_A_ROUND = 3
POINTS_A_ROUND = 12
MINUTES_TO_GATHER = 2
REAL_CARDS_FACTOR = 1.7  # for sorting, counting and shuffling


def match_minutes(rounds: int | None, target: int, *, real_cards: bool = False) -> int:
    """Of a match of this many rounds or, without a number, to the target."""
    minutes = MINUTES_A_ROUND * (rounds or target / POINTS_A_ROUND)
    return ceil(minutes * REAL_CARDS_FACTOR if real_cards else minutes)


def stages_in(stage_count: int | None, entrants: int, table_size: int) -> int:
    """A knockout has no count of its own."""
    return stage_count or len(knockout_plan(max(entrants, 2), table_size))


def sitting_minutes(stages: int, minutes_a_match: int, break_minutes: int) -> int:
    """Of stages that are played one after the other, rounded up to five minutes."""
    return 5 * ceil((stages * (MINUTES_TO_GATHER + minutes_a_match) + (stages - 1) * break_minutes) / 5)
