"""One round, from the deal to the call or the stall. Every `t` is milliseconds since "Go"."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from games.engine.cards import Pile
from games.engine.foundations import Foundations, Landing, land, latest_landing, pile_for
from games.engine.hand import Hand
from games.engine.moves import FOUNDATIONS, Call, Flip, Illegal, Move, Play
from games.engine.rules import RANGES, Rules
from games.engine.tuples import replaced

End = Literal["open", "called", "stalled"]
NertzSizes = tuple[int | None, ...]  # of each seat; None for one that sits the round out

NO_CARDS = Hand(nertz=(), work=(), stock=())

# A card that comes later than this after its twin did not race it; it just does not fit.
RACE_MS = 2000


class Lull(Struct, frozen=True, gc=False):
    """What has happened since the last progress or jam."""

    since: int = 0
    jams: int = 0  # counted jams in a row
    turnovers: tuple[int, ...] = ()  # a seat, for each of the first two times that it turned its waste over
    votes: tuple[int, ...] = ()  # the seats that pressed Stuck
    warned_at: int | None = None


class Round(Struct, frozen=True, gc=False):
    rules: Rules
    hands: tuple[Hand, ...]
    foundations: Foundations = ()
    lull: Lull = Lull()
    end: End = "open"
    caller: int | None = None
    absent: tuple[int, ...] = ()  # the seats that sit it out, or have yet to join; they hold NO_CARDS


def nertz_sizes(rules: Rules, seats: int, earlier_callers: Sequence[int | None]) -> tuple[int, ...]:
    """How large each seat's nertz pile is in the next round, with any handicap and no head starts."""
    return tuple(with_handicap(rules, rules.nertz_size, earlier_callers.count(seat)) for seat in range(seats))


def with_handicap(rules: Rules, size: int, calls: int) -> int:
    return min(size + calls, RANGES["nertz_size"][1]) if rules.handicap else size


def deal(rules: Rules, decks: Sequence[Pile], sizes: Sequence[int | None] = ()) -> Round:
    """Without `sizes`, every nertz pile has the size that the rules give. A seat whose size is None gets no cards."""
    piles = zip(decks, sizes or [rules.nertz_size] * len(decks), strict=True)
    hands = tuple(NO_CARDS if size is None else Hand.deal(deck, size, rules.work_piles) for deck, size in piles)
    return Round(rules, hands, absent=tuple(seat for seat, size in enumerate(sizes) if size is None))


def sizes_dealt(first: Round) -> NertzSizes:
    """Of a round in which nobody has moved yet."""
    return tuple(None if seat in first.absent else len(hand.nertz) for seat, hand in enumerate(first.hands))


def make_move(round: Round, seat: int, move: Move, t: int) -> Round | Illegal:
    if round.end != "open":
        return Illegal.ROUND_OVER
    if seat in round.absent:
        return Illegal.SITTING_OUT
    match move:
        case Flip():
            return _flip(round, seat)
        case Play():
            return _play(round, seat, move, t)
        case Call():
            return Illegal.NERTZ_PILE_NOT_EMPTY if round.hands[seat].nertz else _called(round, seat)


def rotate(round: Round, t: int, *, counted: bool = True) -> Round:
    hands = tuple(hand.rotate() for hand in round.hands)
    return replace(round, hands=hands, lull=Lull(since=t, jams=round.lull.jams + counted))


def stall(round: Round) -> Round:
    return replace(round, end="stalled")


def _flip(round: Round, seat: int) -> Round | Illegal:
    hand, lull = round.hands[seat], round.lull
    if not hand.can_flip:
        return Illegal.NOTHING_TO_FLIP
    if not hand.stock and lull.turnovers.count(seat) < 2:
        lull = replace(lull, turnovers=(*lull.turnovers, seat))
    return replace(round, hands=replaced(round.hands, seat, hand.flip(round.rules.flip)), lull=lull)


def _play(round: Round, seat: int, play: Play, t: int) -> Round | Illegal:
    after = _to_foundation(round, seat, play, t) if play.to == FOUNDATIONS else _to_work_pile(round, seat, play)
    if isinstance(after, Illegal):
        return after
    nertz = after.hands[seat].nertz
    from_nertz = len(nertz) < len(round.hands[seat].nertz)
    if from_nertz or play.to == FOUNDATIONS:
        after = replace(after, lull=Lull(since=t))
    return _called(after, seat) if from_nertz and not nertz and round.rules.call == "auto" else after


def _to_work_pile(round: Round, seat: int, play: Play) -> Round | Illegal:
    hand = round.hands[seat].build(play.card, int(play.to[1:]), round.rules)
    return hand if isinstance(hand, Illegal) else replace(round, hands=replaced(round.hands, seat, hand))


def _to_foundation(round: Round, seat: int, play: Play, t: int) -> Round | Illegal:
    if not (lifted := round.hands[seat].lift(play.card)):
        return Illegal.NOT_YOURS_TO_PLAY
    run, hand = lifted
    if len(run) > 1:
        return Illegal.ONE_CARD_ONLY
    foundations = round.foundations
    if (index := pile_for(foundations, play.card, play.pile)) is not None:
        foundations = land(foundations, index, Landing(play.card, seat, t))
    else:
        twin = latest_landing(foundations, play.card)
        if twin is None or t - twin.t > RACE_MS:
            return Illegal.DOES_NOT_FIT
        if not round.rules.dead_heat_ms or t - twin.t > round.rules.dead_heat_ms:
            return Illegal.LOST_RACE
    hand = replace(hand, played=hand.played + run)
    return replace(round, hands=replaced(round.hands, seat, hand), foundations=foundations)


def _called(round: Round, seat: int) -> Round:
    return replace(round, end="called", caller=seat)
