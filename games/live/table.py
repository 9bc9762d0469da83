"""A table's state, and what each kind of table allows."""

from typing import Literal

from msgspec import Struct

from games.bots.profile import Profile
from games.engine import scoring
from games.engine.round import Round
from games.engine.rules import Rules
from games.live.entries import Opened, Person
from games.live.protocol import Ending, Kind

Stage = Literal["waiting", "countdown", "playing", "scores", "finished"]


class Policy(Struct, frozen=True):
    hosted: bool = False  # people may sit down, and the host arranges the seats and the rules
    pausable: bool = False
    confirmed: bool = False  # everybody says that they are ready before the first deal
    stand_ins: bool = True
    coached: bool = False  # the bots wait, and the table never jams
    fixed_rounds: bool = False  # no tie-break; an interrupted round is scored, and the table waits between rounds


POLICIES: dict[Kind, Policy] = {
    "casual": Policy(hosted=True, pausable=True),
    "ranked": Policy(confirmed=True),
    "ladder": Policy(pausable=True, stand_ins=False),
    "challenge": Policy(stand_ins=False, fixed_rounds=True),
    "lesson": Policy(stand_ins=False, coached=True),
}


class Seat(Struct, frozen=True):
    name: str
    back: int
    person: Person | None = None
    bot: Profile | None = None  # with a person: their stand-in
    connection: str | None = None  # the one controller
    away_since: int = 0
    lapsed: bool = False  # away through a fault of the server
    left: bool = False
    ready: bool = False
    successor: Person | None = None


class Pause(Struct, frozen=True):
    by: int | None  # None when nobody is at the table


class Table(Struct, frozen=True, gc=False):
    opened: Opened
    rules: Rules
    size: int
    at: int  # of the last entry
    since: int  # when this stage, or this pause, began
    seq: int = 1  # how many entries
    seats: tuple[Seat, ...] = ()
    host: int | None = None  # a user
    barred: tuple[int, ...] = ()  # users who were removed
    company_since: int = 0  # since when somebody has been connected without a break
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

    @property
    def policy(self) -> Policy:
        return POLICIES[self.opened.kind]

    @property
    def people(self) -> list[int]:
        """The seats of those who are connected."""
        return [index for index, seat in enumerate(self.seats) if seat.connection]

    @property
    def bots(self) -> list[int]:
        return [index for index, seat in enumerate(self.seats) if seat.bot]

    @property
    def totals(self) -> tuple[int, ...]:
        return scoring.totals(self.results, len(self.seats))

    @property
    def needs_bots(self) -> bool:
        running = self.stage not in ("waiting", "finished") and not self.policy.coached
        return running and bool(self.bots and self.people)

    def seat_of(self, user: int | None) -> int | None:
        for index, seat in enumerate(self.seats):
            if seat.person and seat.person.id == user:
                return index
        return None

    def clock(self, at: int) -> int:
        """Milliseconds of play in this round."""
        return at - self.t_zero if self.stage == "playing" else self.t
