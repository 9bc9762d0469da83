"""Human timing, in shares of a bot's pace. Over a round they come to about one pace an action."""

from random import Random

GLANCE = 0.75  # before every action; all that a flip, or the next move of a plan, takes
THOUGHT = 0.55  # more before a play that it has only just found
RIFFLE = 0.5  # before its first look, and between flips at a stuck table, where it has seen the cards before
SURPRISE = 0.8  # more when a card has come back, or its place has gone
UNEVENNESS = 0.25
QUICKEST_MS = 50


def delay(share: float, pace_ms: int, chance: Random) -> int:
    spread = min(max(chance.lognormvariate(0, UNEVENNESS), 0.55), 2.0)
    return max(round(share * pace_ms * spread), QUICKEST_MS)
