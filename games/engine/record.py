"""The match record: one JSON file that holds a whole match."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any, Literal, Protocol, get_args, get_origin

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import fields, replace

from games.engine.cards import DECK, RANKS, SUITS, Pile, parse_card
from games.engine.moves import Call, Flip, Move, Play
from games.engine.round import NertzSizes, nertz_sizes
from games.engine.rules import CLASSIC, MAX_SEATS, MIN_SEATS, RANGES, Rules
from games.engine.scoring import Result
from games.engine.words import ENGLISH, Translator, gettext_noop

FORMAT, VERSION = "nertz-record", 2
MAX_BYTES = 16 * 1024 * 1024
THE_FILE = gettext_noop("the file")

Action = Literal["flip", "play", "call", "rotate", "stall"]


class RecordError(ValueError):
    """One line that names the place and the cause. Both are in English, and take their values from `params`."""

    def __init__(self, place: str, cause: str, **params: object) -> None:
        self.place, self.cause, self.params = place, cause, params
        super().__init__(self.worded(ENGLISH))

    def worded(self, words: Translator) -> str:
        place, cause = (words.gettext(text) % self.params for text in (self.place, self.cause))
        # The cause may quote the file, which must not break the line or drive a terminal.
        return f"{place}: " + "".join(char if char.isprintable() else "?" for char in cause[:240])


class Event(Struct, frozen=True, omit_defaults=True):
    t: int
    do: Action
    seat: int | None = None
    card: str | None = None
    to: str | None = None
    pile: int | None = None
    by: int | None = None  # at a pair's seat, which of its `players`

    @classmethod
    def of(cls, t: int, seat: int, move: Move, by: int | None = None) -> "Event":
        if isinstance(move, Play):
            return cls(t, "play", seat, move.card, move.to, move.pile, by)
        return cls(t, "flip" if isinstance(move, Flip) else "call", seat, by=by)

    @property
    def move(self) -> Move | None:
        """None for what the table does."""
        if self.do == "play":
            assert self.card and self.to
            return Play(self.card, self.to, self.pile)
        return Flip() if self.do == "flip" else Call() if self.do == "call" else None


class RoundRecord(Struct, frozen=True, omit_defaults=True):
    decks: tuple[str | None, ...]  # each its cards with spaces between; None for a seat that sits the round out
    events: tuple[Event, ...]
    nertz_sizes: NertzSizes = ()  # only in version 2

    @property
    def piles(self) -> list[Pile]:
        return [tuple(deck.split()) if deck else () for deck in self.decks]


class SeatRecord(Struct, frozen=True):
    name: str = ""
    players: tuple[str, ...] | UnsetType = UNSET  # a pair's two names

    @classmethod
    def of(cls, name: str, people: Sequence[str]) -> "SeatRecord":
        return cls(name, tuple(people) if len(people) > 1 else UNSET)


class Record(Struct, frozen=True):
    seats: tuple[SeatRecord, ...]
    rounds: tuple[RoundRecord, ...]
    rules: Rules = CLASSIC

    @property
    def version(self) -> int:
        return 2 if any(round.nertz_sizes for round in self.rounds) else 1


class EndedRound(Protocol):
    @property
    def record(self) -> RoundRecord: ...
    @property
    def nertz_sizes(self) -> Sequence[int | None]: ...
    @property
    def result(self) -> Result: ...


class _EventInFile(Struct):
    """A key that the event does not use may hold anything."""

    t: int
    do: Action
    seat: Any = None
    card: Any = None
    to: Any = None
    pile: Any = None
    by: Any = None

    def __post_init__(self) -> None:
        """Does nothing. Without a call into Python, no other thread would run until every event is converted."""


class _RoundInFile(Struct):
    decks: list[str | None]
    events: list[_EventInFile] = []
    nertz_sizes: Any = None  # version 1 ignores it


class _SeatInFile(Struct):
    name: str = ""
    players: Any = None


class _RecordInFile(Struct):
    version: int
    seats: Annotated[list[_SeatInFile], Meta(min_length=MIN_SEATS, max_length=MAX_SEATS)]
    rounds: list[_RoundInFile]
    rules: Rules = CLASSIC


ALLOWED_WORDS = {
    field.name: get_args(field.type) for field in (*fields(Event), *fields(Rules)) if get_origin(field.type) is Literal
}


def record_of(rules: Rules, seats: Sequence[SeatRecord], rounds: Sequence[EndedRound]) -> Record:
    """A match's record, in version 1 if that can hold it: if the rules alone say how every round was dealt."""
    callers = [round.result.caller for round in rounds]
    dealt = [tuple(round.nertz_sizes) for round in rounds]
    by_the_rules = dealt == [nertz_sizes(rules, len(seats), callers[:number]) for number in range(len(rounds))]
    records = (replace(round.record, nertz_sizes=() if by_the_rules else tuple(round.nertz_sizes)) for round in rounds)
    pairs = {index for index, seat in enumerate(seats) if seat.players}
    return Record(tuple(seats), tuple(_attributed(round, pairs) if pairs else round for round in records), rules)


def _attributed(round: RoundRecord, pairs: set[int]) -> RoundRecord:
    """At a pair's seat, a move that names neither of them is the first one's."""
    events = (replace(event, by=event.by or 0) if event.seat in pairs else event for event in round.events)
    return replace(round, events=tuple(events))


def write_record(record: Record) -> bytes:
    head = {"format": FORMAT, "version": record.version, "rules": record.rules.changes()}
    return msgspec.json.encode(head | {"seats": record.seats, "rounds": record.rounds})


def read_record(data: bytes) -> Record:
    """Checks everything that can be checked without playing; `replay` checks the order of the rounds."""
    try:
        record = msgspec.convert(_parse(data), _RecordInFile, strict=False)
    except msgspec.ValidationError as error:
        raise _mismatch(error) from None
    except UnicodeError:
        raise RecordError(THE_FILE, gettext_noop("text that is not valid Unicode")) from None
    seats = tuple(map(_tidy_seat, record.seats))
    rounds = (_tidy_round(round, len(seats), record.version, f"rounds[{i}]") for i, round in enumerate(record.rounds))
    return Record(seats, tuple(rounds), record.rules)


def _parse(data: bytes) -> dict[str, Any]:
    if len(data) > MAX_BYTES:
        raise RecordError(THE_FILE, gettext_noop("larger than 16 MB"))
    try:
        # This also takes a byte-order mark, and UTF-16. Without a hook, no other thread would run until it is done.
        document = json.loads(data, object_hook=lambda value: value)
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise RecordError(THE_FILE, gettext_noop("it is empty")) from None
        place, cause = gettext_noop("line %(line)s, column %(column)s"), gettext_noop("not valid JSON (%(detail)s)")
        raise RecordError(place, cause, line=error.lineno, column=error.colno, detail=error.msg) from None
    except UnicodeDecodeError as error:
        raise RecordError(f"byte {error.start}", gettext_noop("not UTF-8 or UTF-16 text")) from None
    except (RecursionError, ValueError):
        raise RecordError(
            THE_FILE, gettext_noop("JSON that is nested too deeply, or a number that is too long")
        ) from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise RecordError(
            "format", gettext_noop("not a match record, which starts %(start)s"), start=f'{{"format": "{FORMAT}"'
        )
    version = _whole_number(document.get("version"))
    if version is None or version < 1:
        raise RecordError("version", gettext_noop("must be a whole number from 1"))
    if version > VERSION:
        cause = gettext_noop("%(version)s is newer than this program, which reads up to version %(newest)s")
        raise RecordError("version", cause, version=version, newest=VERSION)
    return document


def _mismatch(error: msgspec.ValidationError) -> RecordError:
    """The library's complaint, with the allowed words where a word is wrong."""
    cause, _, place = str(error).rpartition(" - at `$.")
    if not cause:
        return RecordError(gettext_noop("the record"), "%(detail)s", detail=place)
    place = place.rstrip("`").replace("%", "%%")
    if words := ALLOWED_WORDS.get(place.rpartition(".")[2]):
        return RecordError(
            place, gettext_noop("%(detail)s; must be one of %(words)s"), detail=cause[:60], words=", ".join(words)
        )
    if place == "rules" and "unknown field" in cause:
        rules = ", ".join(Rules.__struct_fields__)
        return RecordError(place, gettext_noop("%(detail)s; the rules are %(rules)s"), detail=cause[:60], rules=rules)
    return RecordError(place, "%(detail)s", detail=cause)


def _whole_number(value: object) -> int | None:
    with suppress(msgspec.ValidationError, UnicodeError):
        return msgspec.convert(value, int | None, strict=False)
    return None


def _tidy_seat(seat: _SeatInFile) -> SeatRecord:
    """Replay ignores `players`, so anything but two names is left out, and is no error."""
    match seat.players:
        case [str(first), str(second)]:
            return SeatRecord(seat.name, (first, second))
    return SeatRecord(seat.name)


def _tidy_round(round: _RoundInFile, seats: int, version: int, place: str) -> RoundRecord:
    if len(round.decks) != seats:
        cause = gettext_noop("%(seats)s seats need %(seats)s decks, not %(found)s")
        raise RecordError(f"{place}.decks", cause, seats=seats, found=len(round.decks))
    if version == 1 and None in round.decks:
        cause = gettext_noop("a seat can sit a round out only in version 2")
        raise RecordError(f"{place}.decks[{round.decks.index(None)}]", cause)
    decks = tuple(
        None if deck is None else _tidy_deck(deck, f"{place}.decks[{i}]") for i, deck in enumerate(round.decks)
    )
    if (dealt := seats - decks.count(None)) < MIN_SEATS:
        cause = gettext_noop("a round needs %(least)s decks, not %(found)s")
        raise RecordError(f"{place}.decks", cause, least=MIN_SEATS, found=dealt)
    sizes = () if version == 1 else _tidy_sizes(round.nertz_sizes, decks, f"{place}.nertz_sizes")
    events: list[Event] = []
    for i, event in enumerate(round.events):
        if event.t < (earlier := events[-1].t if events else 0):
            cause = gettext_noop("time goes back from %(earlier)s to %(later)s")
            raise RecordError(f"{place}.events[{i}].t", cause, earlier=earlier, later=event.t)
        events.append(_tidy_event(event, seats, f"{place}.events[{i}]"))
    return RoundRecord(decks, tuple(events), sizes)


def _tidy_sizes(sizes: object, decks: Sequence[str | None], place: str) -> NertzSizes:
    if not isinstance(sizes, list) or len(sizes) != len(decks):
        cause = gettext_noop("version 2 needs a list of %(seats)s sizes here, one for each seat")
        raise RecordError(place, cause, seats=len(decks))
    least, most = RANGES["nertz_size"]
    for seat, (size, deck) in enumerate(zip(sizes, decks, strict=True)):
        if deck is None and size is not None:
            cause = gettext_noop("must be null for a seat with no deck, not %(found)s")
            raise RecordError(f"{place}[{seat}]", cause, found=json.dumps(size))
        if deck is not None and _whole_number(size) not in range(least, most + 1):
            cause = gettext_noop("must be from %(least)s to %(most)s for a seat with a deck, not %(found)s")
            raise RecordError(f"{place}[{seat}]", cause, least=least, most=most, found=json.dumps(size))
    return tuple(map(_whole_number, sizes))


def _tidy_deck(text: str, place: str) -> str:
    cards: list[str] = []
    for word in text.split(maxsplit=len(DECK) + 1):
        if (card := _card(word, place)) in cards:
            raise RecordError(place, gettext_noop("%(card)s is in the deck twice"), card=card)
        cards.append(card)
    if len(cards) != len(DECK):
        raise RecordError(place, gettext_noop("a deck has 52 cards, not %(found)s"), found=len(cards))
    return " ".join(cards)


def _tidy_event(event: _EventInFile, seats: int, place: str) -> Event:
    if event.do in ("rotate", "stall"):
        return Event(event.t, event.do)
    seat = _whole_number(event.seat)
    if seat is None or not 0 <= seat < seats:
        cause = gettext_noop("must be a seat from 0 to %(last)s, not %(found)s")
        raise RecordError(f"{place}.seat", cause, last=seats - 1, found=json.dumps(event.seat))
    by = int(event.by) if event.by in (0, 1) else None  # Replay ignores it, so a wrong one is no error.
    if event.do != "play":
        return Event(event.t, event.do, seat, by=by)
    if not (isinstance(event.to, str) and re.fullmatch(r"f|w[0-9]{1,99}", event.to)):
        cause = gettext_noop('must be "f", or "w" and a number, not %(found)s')
        raise RecordError(f"{place}.to", cause, found=json.dumps(event.to))
    return Event(event.t, "play", seat, _card(event.card, f"{place}.card"), event.to, _whole_number(event.pile), by)


def _card(text: object, place: str) -> str:
    if isinstance(text, str) and (card := parse_card(text)):
        return card
    cause = gettext_noop("%(found)s is not a card, which is a rank of %(ranks)s and a suit of %(suits)s")
    raise RecordError(place, cause, found=json.dumps(text)[:40], ranks=RANKS, suits=SUITS)
