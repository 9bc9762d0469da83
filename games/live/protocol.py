"""The whole wire format of a table's socket. docs/developers/protocol.md describes it."""

from collections.abc import Sequence
from enum import IntEnum, StrEnum, auto
from typing import Annotated, Literal

from msgspec import Meta, Struct

from games.bots.profile import Profile
from games.engine.cards import Card
from games.engine.moves import Illegal
from games.engine.rules import MAX_SEATS, MIN_SEATS, RANGES, Rules
from games.engine.scoring import Result
from games.engine.view import FoundationView, HandView
from games.live.verdict import Verdict

MAX_FRAME_BYTES = 8 * 1024
COMMANDS_A_SECOND, COMMAND_BURST = 15, 30

Phase = Literal["waiting", "countdown", "playing", "paused", "scores", "finished"]
Ending = Literal["played", "abandoned", "unconfirmed", "expired", "closed", "conflict", "interrupted"]
Number = Annotated[int, Meta(ge=0, lt=2**31)]
NertzSize = Annotated[int, Meta(ge=RANGES["nertz_size"][0], le=RANGES["nertz_size"][1])]
NamedCard = Annotated[str, Meta(pattern=r"\A[A2-9TJQK][SHDC]\Z")]


class Message(Struct, frozen=True, kw_only=True, tag_field="type", omit_defaults=True):
    pass


# From the browser


class Command(Message, frozen=True, kw_only=True):
    n: Number = 0  # the sender's own number, which comes back in the answer


class Flip(Command, frozen=True, tag="flip"):
    round: Number


class Play(Command, frozen=True, tag="play"):
    round: Number
    card: NamedCard
    to: Annotated[str, Meta(pattern=r"\A(f|w[0-9])\Z")]
    pile: Number | None = None


class Call(Command, frozen=True, tag="call"):
    round: Number


class Stuck(Command, frozen=True, tag="stuck"):
    round: Number


class Ready(Command, frozen=True, tag="ready"):
    round: Number


class SitOut(Command, frozen=True, tag="sit_out"):
    """Deal me no cards from the next round on; or, with `out` false, deal me in again."""

    out: bool = True


class Pause(Command, frozen=True, tag="pause"):
    pass


class Resume(Command, frozen=True, tag="resume"):
    pass


class Leave(Command, frozen=True, tag="leave"):
    pass


class Claim(Command, frozen=True, tag="claim"):
    """Play my seat from this connection."""


class Start(Command, frozen=True, tag="start"):
    pass


class AddBot(Command, frozen=True, tag="add_bot"):
    bot: Profile = Profile()


class SetBot(Command, frozen=True, tag="set_bot"):
    seat: Number
    bot: Profile


class Remove(Command, frozen=True, tag="remove"):
    """Seats close up when somebody leaves, so a person's `user` or a bot's `name` says best who is meant."""

    seat: Number | None = None
    user: Number | None = None
    name: str | None = None

    def __post_init__(self) -> None:
        if (self.seat, self.user, self.name) == (None, None, None):
            raise ValueError("it names nobody")


class SetRules(Command, frozen=True, tag="set_rules"):
    rules: Rules
    size: Annotated[int, Meta(ge=MIN_SEATS, le=MAX_SEATS)]


class SetHeadStarts(Command, frozen=True, tag="set_head_starts"):
    nertz_sizes: tuple[NertzSize | None, ...] = ()  # from seat 0; the seats that it leaves out keep theirs
    even_out: bool | None = None  # None leaves it as it is


class SetLastRound(Command, frozen=True, tag="set_last_round"):
    round: Number | None  # the one in play or, between rounds, the next; None takes it back


class Sync(Command, frozen=True, tag="sync"):
    """Send me a snapshot."""


class Hold(Message, frozen=True, tag="hold"):
    """Tell my partner which card I have picked up, or that I have put it down."""

    card: NamedCard | None = None


class Ack(Message, frozen=True, tag="ack"):
    beat: Number


MoveCommand = Flip | Play | Call
SeatCommand = Stuck | Ready | SitOut | Pause | Resume
HostCommand = Start | AddBot | SetBot | Remove | SetRules | SetHeadStarts | SetLastRound
Incoming = MoveCommand | SeatCommand | HostCommand | Leave | Claim | Sync | Hold | Ack


class Denied(StrEnum):
    """Why the table refuses a command, beside the engine's reasons for an illegal move."""

    MALFORMED = auto()
    UNKNOWN_COMMAND = auto()
    TOO_LARGE = auto()
    TOO_FAST = auto()
    BUSY = auto()
    NOT_SEATED = auto()
    NOT_IN_CONTROL = auto()
    NOT_HOST = auto()
    NOT_NOW = auto()
    NOT_AT_THIS_TABLE = auto()
    WRONG_ROUND = auto()
    NOT_STUCK_YET = auto()
    NO_SUCH_SEAT = auto()
    TABLE_FULL = auto()
    TOO_FEW_PLAYERS = auto()
    TOO_MANY_PLAYERS = auto()
    ALREADY_SEATED = auto()
    LAST_ROUND = auto()
    TOO_FEW_DECKS = auto()
    NOT_DEALT_IN_YET = auto()
    REMOVED = auto()
    NAME_TAKEN = auto()
    HAS_A_PARTNER = auto()
    NOT_ASKED = auto()
    TOO_MANY_ASKS = auto()
    NO_SEAT_TO_SPLIT = auto()


Refusal = Denied | Illegal


class CloseCode(IntEnum):
    FORBIDDEN = 4403
    GONE = 4404
    SILENT = 4408
    TOO_MANY_TABS = 4409
    FLOODING = 4429
    UNAVAILABLE = 4503
    FULL = 4507


# From the server


class FormerBot(Struct, frozen=True):
    name: str
    bot: Profile


class PartnerView(Struct, frozen=True):
    name: str
    user: int
    connection: str | None
    left: bool
    ready: bool
    gone: bool  # they have left, or have been away for so long that nobody waits for them


class AskView(Struct, frozen=True):
    name: str
    user: int
    of: int  # the user whose partner they ask to be


class SeatView(Struct, frozen=True):
    """At a pair's seat, `user` is the first of them, `connection` is either's, and `left` and `ready` are both's."""

    name: str
    back: int
    user: int | None  # None at a bot's own seat
    bot: Profile | None  # set whenever a bot plays the seat, as a stand-in too
    connection: str | None  # the one in control; None while the person is away
    left: bool
    ready: bool
    total: int
    nertz_size: int | None  # its own, before any handicap, if that differs from the rules'
    sits_out: bool  # it is dealt no cards until it asks
    successor: str | None  # who comes at the next deal: in place of this bot, or as this person's partner
    successor_user: int | None
    played_as: FormerBot | None  # who played the last round, if the bot has been changed since
    pair: tuple[PartnerView, ...] | None  # the two who share the seat, if two do

    @property
    def people(self) -> "Sequence[PartnerView | SeatView]":
        return self.pair or (() if self.user is None else (self,))


class JamView(Struct, frozen=True):
    may_vote: tuple[int, ...]
    votes: tuple[int, ...]
    warning_ms: int | None
    jams: int


class TableView(Struct, frozen=True):
    kind: str
    phase: Phase
    rules: Rules
    rules_name: str
    rules_text: tuple[str, ...]
    head_starts_text: tuple[str, ...]  # the last of those phrases
    size: int
    seats: tuple[SeatView, ...]
    host: int | None  # a seat
    host_user: int | None
    asks: tuple[AskView, ...]
    round: int  # from 1; 0 before the first deal
    last_round: bool
    cut_short: bool  # the host has lowered the round limit, to end the match
    even_out: bool
    absent: tuple[int, ...]  # the seats with no cards in this round
    t: int
    wait_ms: int | None  # until "Go", or until the table stops waiting for those who are not ready
    even_ms: int  # the least time that a browser makes each move take, there and back
    hands: tuple[HandView, ...]
    stocks: tuple[tuple[Card | None, ...], ...]  # during play; None for a card that was never turned up
    foundations: tuple[FoundationView, ...]
    jam: JamView | None
    results: tuple[Result, ...]
    fixed_rounds: bool  # the match is `rules.max_rounds` rounds, and has no target
    can_pause: bool
    can_highlight: bool
    must_confirm: bool
    coached: bool
    paused_by: int | None
    ending: Ending | None
    winner: int | None
    verdict: Verdict | None  # once a match that was dealt has finished

    @property
    def between_rounds(self) -> bool:
        """Paused or not."""
        return self.ending is None and 0 < self.round == len(self.results)

    @property
    def singles(self) -> list[SeatView]:
        """The seats that could take a partner."""
        return [seat for seat in self.seats if len(seat.people) == 1 and not seat.successor and not seat.left]

    def has_a_partner(self, user: int | None) -> bool:
        return any(person.user == user for seat in self.seats for person in seat.pair or ())


class Snapshot(Message, frozen=True, tag="snapshot"):
    seq: int
    user: int | None
    connection: str
    table: TableView


class Update(Message, frozen=True, tag="update"):
    seq: int
    cause: str  # the kind of entry
    table: TableView


class Moved(Message, frozen=True, tag="move"):
    seq: int
    t: int
    seat: int
    n: int
    hand: HandView
    card: Card | None = None  # None for a flip
    to: str | None = None
    pile: int | None = None  # the foundation whose top the card now is; None in a dead heat
    jam: JamView | None = None  # only when it changed
    by: int = 0  # which of a pair


class Lost(Message, frozen=True, tag="lost"):
    seq: int
    t: int
    seat: int
    card: Card
    winner: int
    by_ms: int
    by: int = 0


class Held(Message, frozen=True, tag="held"):
    """What this socket's partner is holding. It is in no log, and nobody else is sent it."""

    card: Card | None


class Refused(Message, frozen=True, tag="refused"):
    n: int | None
    reason: str


class Beat(Message, frozen=True, tag="beat"):
    seq: int
    beat: int
    bots_paused: bool = False
    round_trip_ms: int | None = None  # of this socket, once it has answered a beat


class News(Message, frozen=True, tag="news"):
    """Something that is kept outside the log has changed, and can be fetched."""

    topic: str
    lines: list[str] | None = None  # of chat, as HTML: then there is no need to fetch


Event = Update | Moved | Lost
Outgoing = Event | Snapshot | Held | Refused | Beat | News
