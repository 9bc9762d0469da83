"""A table's state."""

from typing import Literal

from msgspec import Struct

from games.bots.profile import Profile
from games.engine import scoring
from games.engine.round import Round, nertz_sizes
from games.engine.rules import Rules
from games.live.entries import NamedBot, Opened, Person
from games.live.policy import Policy
from games.live.protocol import Ending
from games.live.verdict import Conduct

Stage = Literal["waiting", "countdown", "playing", "scores", "finished"]


class Seat(Struct, frozen=True):
    name: str
    back: int
    person: Person | None = None
    bot: Profile | None = None  # with a person: their stand-in
    connection: str | None = None  # the one controller
    away_since: int = 0
    lapsed: bool = False  # away through a fault of the server
    even_ms: int = 0  # the round trip that this person's line asks the others to match
    left: bool = False
    ready: bool = False
    successor: Person | None = None
    played_as: NamedBot | None = None  # the bot that played the last round, if it has been changed since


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
    barred: tuple[int, ...] = ()  # users who were removed
    attended_since: int = 0  # since when somebody has been connected without a break
    stage: Stage = "waiting"
    started: bool = False
    pause: Pause | None = None
    first_ready_at: int | None = None
    number: int = 0  # of the round, from 1
    round: Round | None = None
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
    def bots(self) -> list[int]:
        return [index for index, seat in enumerate(self.seats) if seat.bot]

    @property
    def even_ms(self) -> int:
        """The least time that browsers make each move take, there and back."""
        return max((seat.even_ms for seat in self.seats if seat.connection), default=0)

    @property
    def totals(self) -> tuple[int, ...]:
        return scoring.totals(self.results, len(self.seats))

    @property
    def next_nertz_sizes(self) -> tuple[int, ...]:
        return nertz_sizes(self.rules, len(self.seats), [result.caller for result in self.results])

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
        """The users who have a seat, or wait for a bot's."""
        return {person.id for seat in self.seats if (person := seat.person or seat.successor)}

    def seat_of(self, user: int | None) -> int | None:
        for index, seat in enumerate(self.seats):
            if seat.person and seat.person.id == user:
                return index
        return None

    def clock(self, at: int) -> int:
        """Milliseconds of play in this round."""
        return at - self.t_zero if self.stage == "playing" else self.t
