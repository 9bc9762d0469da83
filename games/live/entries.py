"""What a table's log holds. An entry carries all that the fold needs, and its shape is a stored format.

`by` says which of a seat's people an entry is about: 0, or 1 for the second of a pair.
"""

from msgspec import Struct

from games.bots.profile import DEFAULT_LEVEL, Profile
from games.engine.cards import Pile
from games.engine.moves import Move, Play
from games.engine.round import NertzSizes
from games.engine.rules import Rules
from games.engine.scoring import Result
from games.live.policy import Policy
from games.live.protocol import Ending

LOG_VERSION = 2

Deal = tuple[Pile, ...]  # a deck for each seat; an empty one for a seat that sits the round out
HeadStarts = tuple[int | None, ...]  # the first seats' own nertz piles; None for the size that the rules give


class Person(Struct, frozen=True, tag="person", tag_field="is"):
    id: int
    name: str
    level: int = DEFAULT_LEVEL  # of the bot that stands in for them
    back: int | None = None  # the card back that they prefer


class NamedBot(Struct, frozen=True, tag="bot", tag_field="is"):
    name: str
    profile: Profile


class Stamped(Struct, frozen=True, tag_field="is", omit_defaults=True):
    at: int  # the store's time, in milliseconds since 1970


class Opened(Stamped, frozen=True, tag="opened"):
    version: int
    kind: str
    rules: Rules
    size: int
    players: tuple[Person | NamedBot, ...]
    seed: str  # of the bots' chance
    auto_start: bool = False  # deal as soon as every seat is taken and everybody is here
    deals: tuple[Deal, ...] = ()  # prepared for the first rounds
    closes_at: int | None = None
    policy: Policy | None = None  # only version 1 has none
    fixed_rounds: bool = False  # the match is `rules.max_rounds` rounds, with no target and no tie-break
    earlier: tuple[Result, ...] = ()  # the rounds of a log that was lost, which this one goes on from
    barred: tuple[int, ...] = ()  # the users who were removed from the table before this one
    partners: dict[int, Person] = {}  # by the id of the player whose seat each shares
    head_starts: HeadStarts = ()
    even_out: bool = False
    owner: int | None = None  # the user who hosts whenever they are here


class Sat(Stamped, frozen=True, tag="sat"):
    """In a match, a new seat has no cards until the next deal, and a bot keeps its own until then."""

    seat: int
    person: Person


class Asked(Stamped, frozen=True, tag="asked"):
    """The person would like to share a seat."""

    person: Person
    of: int  # the user whose seat it is


class AskDropped(Stamped, frozen=True, tag="ask_dropped"):
    user: int  # who had asked


class Paired(Stamped, frozen=True, tag="paired"):
    """The person shares this seat, and gives up any of their own. In a match, they do from the next deal."""

    seat: int
    person: Person


class Split(Stamped, frozen=True, tag="split"):
    """The second of the pair takes a free seat."""

    seat: int


class Connected(Stamped, frozen=True, tag="connected"):
    seat: int
    connection: str
    name: str
    by: int = 0


class Away(Stamped, frozen=True, tag="away"):
    seat: int
    lapsed: bool = False  # the process that held the connection died, or was stopped
    by: int = 0


class Timed(Stamped, frozen=True, tag="timed"):
    """At an evened table, this seat's line has become slower or quicker."""

    seat: int
    even_ms: int  # the round trip that it asks the others to match
    by: int = 0


class Absent(Stamped, frozen=True, tag="absent"):
    """Away for so long that a bot stands in, unless their partner is there."""

    seat: int
    by: int = 0


class Left(Stamped, frozen=True, tag="left"):
    seat: int
    by: int = 0


class Removed(Stamped, frozen=True, tag="removed"):
    seat: int
    by: int = 0
    parted: bool = False  # from their partner by a block, which bars them from this match only


class Readmitted(Stamped, frozen=True, tag="readmitted"):
    """A user who was removed may sit down again."""

    user: int


class Replaced(Stamped, frozen=True, tag="replaced"):
    """The user is this person from now on: a guest has logged in to an account, or an account has lost its name."""

    user: int
    person: Person


class BotSet(Stamped, frozen=True, tag="bot_set"):
    seat: int
    bot: NamedBot


class RulesSet(Stamped, frozen=True, tag="rules_set"):
    rules: Rules
    size: int


class HeadStartsSet(Stamped, frozen=True, tag="head_starts_set"):
    head_starts: HeadStarts
    even_out: bool


class RoundLimitSet(Stamped, frozen=True, tag="round_limit_set"):
    """The host has named the last round, or has taken that back."""

    max_rounds: int


class SatOut(Stamped, frozen=True, tag="sat_out"):
    seat: int
    out: bool  # False when it asks to be dealt in again


class Started(Stamped, frozen=True, tag="started"):
    pass


class Readied(Stamped, frozen=True, tag="ready"):
    seat: int
    by: int = 0


class Dealt(Stamped, frozen=True, tag="dealt"):
    decks: Deal
    nertz_sizes: NertzSizes = ()  # only version 1 has none


class Go(Stamped, frozen=True, tag="go"):
    pass


class Moved(Stamped, frozen=True, tag="moved"):
    seat: int
    move: Move
    n: int = 0
    by: int = 0


class LostRace(Stamped, frozen=True, tag="lost"):
    """Changes no card. It is kept so that the record shows the race."""

    seat: int
    move: Play
    by: int = 0


class Voted(Stamped, frozen=True, tag="voted"):
    seat: int


class Warned(Stamped, frozen=True, tag="warned"):
    pass


class Rotated(Stamped, frozen=True, tag="rotated"):
    counted: bool


class Stalled(Stamped, frozen=True, tag="stalled"):
    pass


class Paused(Stamped, frozen=True, tag="paused"):
    seat: int


class Resumed(Stamped, frozen=True, tag="resumed"):
    pass


class Closed(Stamped, frozen=True, tag="closed"):
    ending: Ending


PartnerEntry = Asked | AskDropped | Paired | Split
SeatEntry = PartnerEntry | Sat | Connected | Away | Absent | Left | Removed | BotSet | Readmitted | Readied | SatOut
RulesEntry = RulesSet | HeadStartsSet | RoundLimitSet
MoveEntry = Moved | LostRace
PlayEntry = MoveEntry | Voted | Warned | Rotated | Stalled
Entry = (
    Opened | SeatEntry | PlayEntry | Timed | Replaced | RulesEntry | Started | Dealt | Go | Paused | Resumed | Closed
)
