"""When everybody is stuck. Of the seats with cards, `people` are connected humans, and `bots` those a bot plays."""

from collections.abc import Collection

from games.engine.foundations import pile_for
from games.engine.round import Round

PATIENCE_MS = 45_000
WARNING_MS = 3000
FIRST_STALL, CERTAIN_STALL = 3, 6


def may_vote(round: Round, seat: int) -> bool:
    return seat in round.lull.turnovers or not (round.hands[seat].can_flip or seat in round.absent)


def jammed_from(round: Round, people: Collection[int], bots: Collection[int]) -> int:
    """The time from which the table is jammed, unless something changes first."""
    lull = round.lull
    voted = bool(people) and all(seat in lull.votes for seat in people)
    return lull.since if voted or _all_turned_twice(round, people, bots) else lull.since + PATIENCE_MS


def is_counted(round: Round, people: Collection[int], bots: Collection[int], t: int) -> bool:
    """With a bot at the table a vote alone only rotates, so that nobody can end a round at will."""
    return not bots or _all_turned_twice(round, people, bots) or t - round.lull.since >= PATIENCE_MS


def stalls(round: Round) -> bool:
    """Whether a counted jam now ends the round."""
    jam = round.lull.jams + 1
    return jam >= CERTAIN_STALL or (jam >= FIRST_STALL and not _anything_fits(round))


def _all_turned_twice(round: Round, people: Collection[int], bots: Collection[int]) -> bool:
    turnovers = round.lull.turnovers
    return all(turnovers.count(seat) >= 2 or not round.hands[seat].can_flip for seat in (*people, *bots))


def _anything_fits(round: Round) -> bool:
    return any(
        pile_for(round.foundations, card) is not None
        for hand in round.hands
        for card in (*hand.nertz[-1:], *(pile[-1] for pile in hand.work if pile), *hand.stock, *hand.waste)
    )
