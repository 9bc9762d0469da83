"""What people count after a round with real cards, whether it is possible, and what the engine scores for it."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from msgspec import Struct

from games.engine import scoring
from games.engine.cards import DECK
from games.engine.round import nertz_sizes
from games.engine.rules import MIN_SEATS, Rules

KINGS, SUIT = 4, 13


class Count(Struct, frozen=True):
    """One player's cards."""

    played: int
    left: int
    kings: int | None = None  # among those played; None if nobody counted them


class Counted(Struct, frozen=True):
    """One round, as it was entered."""

    key: str  # chosen by whoever entered it, so that sending it again can't make a second round
    counts: tuple[Count | None, ...]  # None for a seat that sat out; seats that were added later are missing
    caller: int | None = None  # None for the one player with no nertz cards left, if there is one
    stalled: bool = False  # nobody called, even if somebody could have


def results_of(rules: Rules, rounds: Sequence[Counted], seats: int) -> list[scoring.Result]:
    return [_result(rules, round).widened(seats) for round in rounds]


def check(rules: Rules, rounds: Sequence[Counted], names: Sequence[str]) -> None:
    """Refuses the first impossible number. The refusal's params have the `round`, and the `seat` and `box` at fault.

    A handicap makes each round depend on the earlier callers, so a change of any round checks them all.
    """
    callers: list[int | None] = []
    for number, round in enumerate(rounds, 1):
        try:
            _check_round(rules, round, names, nertz_sizes(rules, len(names), callers))
        except ValidationError as refusal:
            raise ValidationError(refusal.message, refusal.code, {**(refusal.params or {}), "round": number}) from None
        callers.append(_caller(round))


def caller_matters(rules: Rules) -> bool:
    return bool(rules.call_bonus or rules.handicap)


def _result(rules: Rules, round: Counted) -> scoring.Result:
    caller = _caller(round)
    scores = tuple(
        scoring.tally(rules, count.played, count.left, count.kings or 0, seat == caller) if count else scoring.NO_SCORE
        for seat, count in enumerate(round.counts)
    )
    absent = tuple(seat for seat, count in enumerate(round.counts) if count is None)
    return scoring.Result("called" if _could_call(round) else "stalled", caller, scores, absent)


def _could_call(round: Counted) -> list[int]:
    return [] if round.stalled else [seat for seat, count in enumerate(round.counts) if count and count.left == 0]


def _caller(round: Counted) -> int | None:
    seats = _could_call(round)
    return round.caller if round.caller in seats else seats[0] if len(seats) == 1 else None


def _check_round(rules: Rules, round: Counted, names: Sequence[str], sizes: Sequence[int]) -> None:
    if len(round.counts) > len(names):
        raise ValidationError(_("Round %(round)d has numbers for more players than the pad has."), "too_many_counts")
    counts = {seat: count for seat, count in enumerate(round.counts) if count}
    if len(counts) < MIN_SEATS:
        raise ValidationError(_("Round %(round)d needs at least two players."), "too_few_decks")
    for seat, count in counts.items():
        _check_count(count, seat, names[seat], sizes[seat])
    if round.caller is not None and round.caller not in _could_call(round):
        raise ValidationError(_("Whoever called Nertz in round %(round)d must have no cards left."), "caller_has_cards")
    if caller_matters(rules) and _could_call(round) and _caller(round) is None:
        raise ValidationError(
            _("Several players have no cards left in round %(round)d. Choose who called."), "who_called"
        )
    kings, played = sum(count.kings or 0 for count in counts.values()), sum(count.played for count in counts.values())
    if kings * SUIT > played:
        message = _(
            "Each king tops a pile of 13 cards. Round %(round)d would need %(needed)d played, but has %(played)d."
        )
        raise ValidationError(message, "kings_without_piles", {"needed": kings * SUIT, "played": played})


def _check_count(count: Count, seat: int, name: str, size: int) -> None:
    def refusal(box: str, code: str, message: str) -> ValidationError:
        numbers = {"played": count.played, "left": count.left, "kings": count.kings, "size": size}
        return ValidationError(message, code, {"seat": seat, "box": box, "name": name, **numbers})

    if min(count.played, count.left, count.kings or 0) < 0:
        raise refusal("played", "negative", _("%(name)s can’t have a negative number of cards in round %(round)d."))
    if count.left > size:
        message = _("%(name)s can’t have %(left)d left in round %(round)d: that nertz pile started with %(size)d.")
        raise refusal("left", "more_than_the_pile", message)
    if count.played + count.left > len(DECK):
        message = _("%(name)s can’t have %(played)d played and %(left)d left in round %(round)d: a deck has 52 cards.")
        raise refusal("played", "more_than_a_deck", message)
    if count.kings is None:
        return
    if count.kings > KINGS:
        message = _("%(name)s can’t have played %(kings)d kings in round %(round)d: a deck has 4.")
        raise refusal("kings", "too_many_kings", message)
    if count.kings > count.played:
        message = _("%(name)s has more kings than cards played in round %(round)d. Count the kings among those played.")
        raise refusal("kings", "kings_not_played", message)
    if count.played - count.kings > len(DECK) - KINGS:
        message = _("%(name)s must have played more kings in round %(round)d: a deck has only 48 other cards.")
        raise refusal("kings", "too_few_kings", message)
