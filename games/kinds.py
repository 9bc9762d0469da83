"""A kind of table is one record. Shared code reads the record, and never compares a kind's name.

Each kind is defined beside its own services, and a higher app can register one too.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING

from django.db.models import Q
from django_stubs_ext import StrOrPromise

from games.live.entries import Opened
from games.live.policy import Policy

if TYPE_CHECKING:
    from games.models import Match, Round, Table


class Listed(Enum):
    """When the lobby shows a table."""

    NEVER = auto()
    BY_CHOICE = auto()  # of its host
    WHILE_PLAYING = auto()


class Chat(Enum):
    """Who may write in a table's chat."""

    NOBODY = auto()
    PLAYERS = auto()
    EVERYBODY = auto()


class Archived(Enum):
    """When a table leaves a match behind."""

    NEVER = auto()
    WITH_A_ROUND = auto()
    ONCE_DEALT = auto()  # leaving in the first round counts too


@dataclass(frozen=True, kw_only=True)
class Seal:
    """Keeps a kind's matches shut for as long as they would give a deal away."""

    opened: Q  # the matches that may be shown
    page_for_player: Callable[["Match"], str]  # where a sealed match's own player is led instead


@dataclass(frozen=True, kw_only=True, eq=False)
class Kind:
    name: str  # as it is stored and sent; at most 12 letters
    label: StrOrPromise
    policy: Policy

    watchable: bool  # by anybody who has its link; otherwise it exists only for its players
    listed: Listed
    chat: Chat
    leads_back: bool  # other pages lead a player back to it while it runs
    has_room: bool  # which outlasts the match, and keeps its people together for the next
    table_template: str | None  # what it adds to the table's page
    confirm_template: str | None  # what it shows under the Ready button, if its players must confirm
    result_template: str  # what is shown under the final scores
    match_template: str | None = None  # what it adds under the heading of a match's page

    archived: Archived
    entered_at: str | None  # for a match that is entered by hand, and so has no log or replay: the route of its page
    seal: Seal | None
    in_club_history: bool
    public_matches: Q  # those listed to anybody who can see the club; the rest are by invitation
    counts_in_careers: bool
    rated: bool

    # These run in the archiving transaction, and in the club's scope.
    round_stored: Callable[["Round"], None]
    match_finished: Callable[["Match"], None]  # once, after the verdict, the ratings and the careers
    table_closed: Callable[["Table"], None]  # once, last of all, whether or not it left a match
    reopening: Callable[["Table", int], Opened] | None  # the first entry, at this time, of a log to replace a lost one

    def __str__(self) -> str:
        return self.name

    @property
    def has_chat(self) -> bool:
        return self.chat is not Chat.NOBODY


KINDS: dict[str, Kind] = {}


def register(kind: Kind) -> Kind:
    KINDS[kind.name] = kind
    return kind


def names(test: Callable[[Kind], object]) -> list[str]:
    """The names of the kinds that pass the test, for a query."""
    return [name for name, kind in KINDS.items() if test(kind)]


def choices() -> list[tuple[str, StrOrPromise]]:
    return [(name, kind.label) for name, kind in KINDS.items()]


def do_nothing(row: object) -> None:
    pass
