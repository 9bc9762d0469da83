"""Where one seat's time went in one round."""

from collections.abc import Iterable, Sequence
from statistics import median

from msgspec import Struct

from games.engine.cards import Card
from games.engine.round import Round
from games.study.openings import Opening, openings
from games.study.steps import Race, Step, races

# Seeing a play and making it takes about this long, so a play that was open for less is held against nobody.
FAIR_MS = 2000


class NertzCard(Struct, frozen=True):
    card: Card
    since: int
    ms: int  # on top of the pile
    open_ms: int  # of which, with somewhere to go
    played: bool


class Review(Struct, frozen=True):
    made: list[Opening]
    slow: list[Opening]  # of those, the ones that waited; longest first
    missed: list[Opening]
    races_lost: list[Race]
    races_won: int
    nertz_cards: list[NertzCard]
    call_ms: int | None  # from the last nertz card to the round's end

    @property
    def usual_ms(self) -> int | None:
        return round(median(opening.ms for opening in self.made)) if self.made else None

    @property
    def races(self) -> int:
        return self.races_won + len(self.races_lost)

    @property
    def slowest_nertz_card(self) -> NertzCard | None:
        return max(self.nertz_cards, key=lambda card: card.ms, default=None)


def review(first: Round, played: Sequence[Step], seat: int) -> Review:
    found, all_races = openings(first, played, seat), races(played)
    made = [opening for opening in found if opening.fate == "played"]
    end = played[-1].event.t if played else 0
    counts = nertz_counts(first, played, seat)
    emptied_at = None if counts[-1][1] else counts[-1][0]
    return Review(
        made=made,
        slow=sorted((opening for opening in made if opening.ms >= FAIR_MS), key=lambda opening: -opening.ms),
        missed=[opening for opening in found if _is_missed(opening)],
        races_lost=[race for race in all_races if race.loser == seat],
        races_won=sum(race.winner == seat for race in all_races),
        nertz_cards=_nertz_cards(first.hands[seat].nertz, [t for t, _ in counts], end, found),
        call_ms=None if emptied_at is None else end - emptied_at,
    )


def nertz_counts(first: Round, played: Iterable[Step], seat: int) -> list[tuple[int, int]]:
    """The size of the nertz pile at "Go" and after each change, with the time."""
    counts = [(0, len(first.hands[seat].nertz))]
    for step in played:
        if (count := len(step.after.hands[seat].nertz)) != counts[-1][1]:
            counts.append((step.event.t, count))
    return counts


def _nertz_cards(pile: Sequence[Card], turned_up: list[int], end: int, found: list[Opening]) -> list[NertzCard]:
    cards = []
    for number, (card, since) in enumerate(zip(reversed(pile), turned_up, strict=False), 1):
        played = number < len(turned_up)
        open_ms = sum(opening.ms for opening in found if opening.card == card and opening.source == "nertz")
        cards.append(NertzCard(card, since, (turned_up[number] if played else end) - since, open_ms, played))
    return cards


def _is_missed(opening: Opening) -> bool:
    """Flipping past a card that fitted when it turned up is a miss however quickly it is done."""
    hasty = opening.fate == "flipped" and opening.fitted_at_once
    return opening.fate not in ("played", "raced") and (hasty or opening.ms >= FAIR_MS)
