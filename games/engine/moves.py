"""What a seat can do, and why it may be refused."""

from enum import StrEnum, auto

from msgspec import Struct

from games.engine.cards import Card

FOUNDATIONS = "f"


class Flip(Struct, frozen=True, tag="flip", tag_field="do"):
    pass


class Play(Struct, frozen=True, tag="play", tag_field="do", omit_defaults=True):
    card: Card
    to: str  # FOUNDATIONS, or "w" and the number of a work pile
    pile: int | None = None  # the foundation aimed at


class Call(Struct, frozen=True, tag="call", tag_field="do"):
    pass


Move = Flip | Play | Call


class Illegal(StrEnum):
    ROUND_OVER = auto()
    SITTING_OUT = auto()
    NOTHING_TO_FLIP = auto()
    NOT_YOURS_TO_PLAY = auto()  # the same for every covered card, so that a guess learns nothing
    NO_SUCH_PILE = auto()
    DOES_NOT_FIT = auto()
    LOST_RACE = auto()
    ONE_CARD_ONLY = auto()
    NERTZ_CARD_ONLY = auto()
    NERTZ_PILE_NOT_EMPTY = auto()
