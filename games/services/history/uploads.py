"""Records that people bring to replay. They are checked as `nertz replay` checks them, and soon forgotten."""

from datetime import timedelta

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts import slow_work
from accounts.text import clean_line
from clubs.models import Club
from clubs.permissions import Visitor, sees_typed_text
from clubs.scope import all_clubs
from games.engine import scoring
from games.engine.record import MAX_BYTES, THE_FILE, Record, RecordError, RoundRecord, read_record
from games.engine.replay import ReplayedRound, replay
from games.engine.round import sizes_dealt
from games.models.statistics import Upload, UploadedRound

KEPT_FOR = timedelta(days=1)
MOST_KEPT = 200  # on the whole site

# These bound the work of one request, and are far above what a real match needs.
MOST_ROUNDS = 200
MOST_EVENTS = 150_000
MOST_OTHER_OBJECTS = 10_000
VALUES_AN_EVENT = 8
MOST_EVENTS_A_ROUND = 10_000
MOST_ROTATIONS_A_ROUND = 100
LONGEST_ROUND_MS = 6 * 3600_000

TOO_MANY_ROUNDS = gettext_noop("this page takes at most %(most)s rounds")
TOO_MANY_EVENTS = gettext_noop("this page takes at most %(most)s events")
TOO_MANY_IN_A_ROUND = gettext_noop("this page takes at most %(most)s events in a round")
TOO_MANY_ROTATIONS = gettext_noop("this page takes at most %(most)s rotations in a round")
TOO_LONG = gettext_noop("this page takes at most %(most)s milliseconds in a round")


@slow_work.files.turn()
def keep(club: Club, data: bytes, *, with_names: bool = True) -> Upload:
    """Raises RecordError."""
    if len(data) <= MAX_BYTES:  # or the reader has the better reason
        _check_before_reading(data)
    record = read_record(data)
    _check_size(record)
    replayed = list(replay(record))
    names = [clean_line(seat.name[:40]) if with_names else "" for seat in record.seats]
    upload = Upload(club=club, names=names, rule_changes=record.rules.changes())
    rounds = [_round(upload, number, *pair) for number, pair in enumerate(zip(record.rounds, replayed, strict=True), 1)]
    with transaction.atomic():
        upload.save()
        UploadedRound.objects.bulk_create(rounds)
    forget_old()
    return upload


def names_for(upload: Upload, viewer: Visitor) -> list[str]:
    """The names in a file are whatever its author typed, so family mode numbers the seats instead."""
    shown = sees_typed_text(viewer, upload.club)
    return [_name(name if shown else "", number) for number, name in enumerate(upload.names, 1)]


def kept() -> QuerySet[Upload]:
    return Upload.objects.filter(created_at__gt=timezone.now() - KEPT_FOR)


def forget_old() -> None:
    with all_clubs():
        newest = kept().order_by("-created_at")[:MOST_KEPT]
        Upload.objects.exclude(pk__in=newest.values("pk")).delete()


def _check_before_reading(data: bytes) -> None:
    """Counts signs, which costs nothing. Once read, each value takes up to a hundred times its size in the file."""
    objects, values = data.count(b"{"), data.count(b",") + data.count(b"[")
    if objects > MOST_EVENTS + MOST_OTHER_OBJECTS or values > MOST_EVENTS * VALUES_AN_EVENT:
        raise RecordError(THE_FILE, TOO_MANY_EVENTS, most=_grouped(MOST_EVENTS))


def _check_size(record: Record) -> None:
    def check(place: str, amount: int, most: int, cause: str) -> None:
        if amount > most:
            raise RecordError(place, cause, most=_grouped(most))

    check("rounds", len(record.rounds), MOST_ROUNDS, TOO_MANY_ROUNDS)
    check("rounds", sum(len(round.events) for round in record.rounds), MOST_EVENTS, TOO_MANY_EVENTS)
    for number, round in enumerate(record.rounds):
        place, events = f"rounds[{number}].events", round.events
        check(place, len(events), MOST_EVENTS_A_ROUND, TOO_MANY_IN_A_ROUND)
        check(place, sum(event.do == "rotate" for event in events), MOST_ROTATIONS_A_ROUND, TOO_MANY_ROTATIONS)
        check(place, events[-1].t if events else 0, LONGEST_ROUND_MS, TOO_LONG)


def _grouped(number: int) -> str:
    return number_format(number, force_grouping=True)


def _name(text: str, number: int) -> str:
    return text or _("Seat %(number)d") % {"number": number}


def _round(upload: Upload, number: int, record: RoundRecord, replayed: ReplayedRound) -> UploadedRound:
    refused = set(replayed.refused)
    return UploadedRound(
        club=upload.club,
        upload=upload,
        number=number,
        duration_ms=max((event.t for at, event in enumerate(record.events) if at not in refused), default=0),
        nertz_sizes=list(sizes_dealt(replayed.first)),
        outcome=msgspec.to_builtins(scoring.result(replayed.last)),
        play=msgspec.to_builtins(record),
    )
