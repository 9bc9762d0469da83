"""A table's state."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from games.bots.profile import Profile
from games.engine import scoring
from games.engine.round import NertzSizes, Round, with_handicap
from games.engine.rules import MIN_SEATS, Rules
from games.live.entries import Asked, NamedBot, Opened, Person
from games.live.policy import Policy
from games.live.protocol import Ending
from games.live.verdict import Conduct

Stage = Literal["waiting", "countdown", "playing", "scores", "finished"]


class Sitter(Struct, frozen=True):
    """A person at a seat."""

    person: Person
    connection: str | None = None  # their one controller
    away_since: int = 0
    lapsed: bool = False  # away through a fault of the server
    even_ms: int = 0  # the round trip that their line asks the others to match
    absent: bool = False  # away for so long that nobody waits for them
    left: bool = False
    parted: bool = False  # barred only to keep them from their partner
    ready: bool = False

    @property
    def gone(self) -> bool:
        return self.absent or self.left


class Seat(Struct, frozen=True):
    name: str
    back: int
    sitters: tuple[Sitter, ...] = ()  # none at a bot's own seat, and two at a pair's; an entry's `by` is an index here
    bot: Profile | None = None  # with sitters: their stand-in
    successor: Person | None = None  # who comes at the next deal: in place of a bot, or as a person's partner
    played_as: NamedBot | None = None  # the bot that played the last round, if it has been changed since
    nertz_size: int | None = None  # its own, in place of the rules'
    edges: tuple[float, ...] = ()  # from each round that it played; see `head_starts`
    sits_out: bool = False  # from the next deal, until it asks to be dealt in

    @property
    def is_pair(self) -> bool:
        return len(self.sitters) > 1

    @property
    def person(self) -> Person | None:
        """Of a pair, the first."""
        return self.sitters[0].person if self.sitters else None

    @property
    def occupants(self) -> list[Person]:
        """Its sitters, and then whoever comes at the next deal."""
        return [sitter.person for sitter in self.sitters] + ([self.successor] if self.successor else [])

    @property
    def connection(self) -> str | None:
        """Of a pair, that of either."""
        return (self.sitters[0].connection or self.sitters[-1].connection) if self.sitters else None

    @property
    def left(self) -> bool:
        return bool(self.sitters) and all(sitter.left for sitter in self.sitters)

    @property
    def ready(self) -> bool:
        """Both of a pair say so, unless one is gone."""
        return any(one.ready for one in self.sitters) and all(one.ready or one.gone for one in self.sitters)


class Pause(Struct, frozen=True):
    by: int | None  # None when nobody is at the table


class Table(Struct, frozen=True, gc=False):
    opened: Opened
    policy: Policy
    rules: Rules
    size: int
    at: int  # of the last entry
    since: int  # when this stage, or this pause, began
    seq: int = 1  # how many entries
    seats: tuple[Seat, ...] = ()
    host: int | None = None  # a user
    owner: int | None = None  # the user who hosts whenever they are here
    barred: tuple[int, ...] = ()  # users who were removed
    asks: tuple[Asked, ...] = ()  # to be somebody's partner, not yet answered
    attended_since: int = 0  # since when somebody has been connected without a break
    stage: Stage = "waiting"
    started: bool = False
    even_out: bool = False  # the seats' nertz piles follow the scores
    agreed_max_rounds: int | None = None  # while the host has lowered the round limit, what it was
    pause: Pause | None = None
    first_ready_at: int | None = None
    number: int = 0  # of the round, from 1
    round: Round | None = None
    nertz_sizes: NertzSizes = ()  # as the round was dealt
    t: int = 0  # the round's clock at its last entry
    t_zero: int = 0  # the store's time at which the round's clock read 0, had it never stopped
    actions: tuple[int, ...] = ()  # each seat's moves in this round, lost races included
    idle_rounds: int = 0  # in a row, in which no person moved
    results: tuple[scoring.Result, ...] = ()
    ending: Ending | None = None
    participants: tuple[Conduct, ...] = ()  # everybody who has been dealt cards; see `conduct.facts_of`
    movers: tuple[int, ...] = ()  # the users who have made a move of their own in this round
    uncounted_ms: int = 0  # of play, since the participants' time with a stand-in was last added up
    away_ms: int = 0  # for how long this round has stood still because its people chose to be away
    away_from: int | None = None  # since when it does, while it does

    @property
    def people(self) -> list[int]:
        """The seats of those who are connected."""
        return [index for index, seat in enumerate(self.seats) if seat.connection]

    @property
    def sitters(self) -> list[Sitter]:
        return [sitter for seat in self.seats for sitter in seat.sitters]

    @property
    def bots(self) -> list[int]:
        """The seats whose cards a bot plays."""
        return [index for index, seat in enumerate(self.seats) if seat.bot and self.has_cards(index)]

    @property
    def people_with_cards(self) -> list[int]:
        return [index for index in self.people if self.has_cards(index)]

    @property
    def match_seats(self) -> tuple[Seat, ...]:
        """Without those of latecomers who wait for their first deal, which are always the last."""
        return self.seats[: len(self.round.hands)] if self.round else self.seats

    @property
    def sitting_out(self) -> list[int]:
        """The seats that the next deal leaves out. If that would leave too few decks, everybody is dealt in."""
        out = [index for index, seat in enumerate(self.seats) if seat.sits_out]
        return out if len(self.seats) - len(out) >= MIN_SEATS else []

    @property
    def agreed_rules(self) -> Rules:
        """As they were before the host named the last round."""
        return replace(self.rules, max_rounds=self.agreed_max_rounds) if self.agreed_max_rounds else self.rules

    @property
    def even_ms(self) -> int:
        """The least time that browsers make each move take, there and back."""
        return max((sitter.even_ms for sitter in self.sitters if sitter.connection), default=0)

    @property
    def totals(self) -> tuple[int, ...]:
        """Of the `match_seats`."""
        return scoring.totals(self.results, len(self.match_seats))

    @property
    def next_nertz_sizes(self) -> NertzSizes:
        rules, out, callers = self.rules, self.sitting_out, [result.caller for result in self.results]
        return tuple(
            None if index in out else with_handicap(rules, seat.nertz_size or rules.nertz_size, callers.count(index))
            for index, seat in enumerate(self.seats)
        )

    @property
    def in_last_round(self) -> bool:
        """Whether no deal will follow this one, unless it is to break a tie."""
        return self.stage in ("countdown", "playing") and self.number >= self.rules.max_rounds

    @property
    def needs_bots(self) -> bool:
        running = self.stage not in ("waiting", "finished") and not self.policy.coached
        return running and bool(self.bots and self.people)

    @property
    def occupants(self) -> set[int]:
        """The users who have a seat, or will from the next deal."""
        return {person.id for seat in self.seats for person in seat.occupants}

    @property
    def still_barred(self) -> list[int]:
        """Those whom the room keeps out. Being parted from a partner ends with the match."""
        free = {sitter.person.id for sitter in self.sitters if sitter.parted and self.ending}
        return [user for user in self.barred if user not in free]

    def find(self, user: int | None) -> tuple[int, int] | None:
        """The user's seat, and which of its sitters they are."""
        for index, seat in enumerate(self.seats):
            for sitter in seat.sitters:
                if sitter.person.id == user:
                    return index, 0 if sitter is seat.sitters[0] else 1
        return None

    def find_held_or_awaited(self, user: int | None) -> tuple[int, int] | None:
        """As `find`, but a seat's successor counts too, as the one after its sitters."""
        for index, seat in enumerate(self.seats):
            if seat.successor and seat.successor.id == user:
                return index, len(seat.sitters)
        return self.find(user)

    def seat_of(self, user: int | None) -> int | None:
        return place[0] if (place := self.find(user)) else None

    def sitter(self, user: int | None) -> Sitter | None:
        return next((sitter for sitter in self.sitters if sitter.person.id == user), None)

    def partner_connection(self, connection: str) -> str | None:
        """The controller of whoever shares a seat with this one's person."""
        for seat in self.seats:
            connections = [sitter.connection for sitter in seat.sitters]
            if seat.is_pair and connection in connections:
                return connections[1 - connections.index(connection)]
        return None

    def asker(self, user: int, *, of: int) -> Person | None:
        """The user, if they have asked to be that one's partner."""
        return next((ask.person for ask in self.asks if (ask.person.id, ask.of) == (user, of)), None)

    def has_cards(self, seat: int) -> bool:
        """Before the first deal, every seat counts as having them."""
        return self.round is None or (seat < len(self.round.hands) and seat not in self.round.absent)

    def clock(self, at: int) -> int:
        """Milliseconds of play in this round."""
        return at - self.t_zero if self.stage == "playing" else self.t
