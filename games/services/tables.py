"""Opening a table of any kind. Call these in the table's club's scope."""

import secrets
from collections.abc import Mapping, Sequence
from datetime import datetime

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _
from msgspec import Struct

from accounts.limits import allow
from accounts.models import User
from accounts.preferences import preferences_of
from clubs.models import Club
from clubs.scope import all_clubs
from games import kinds
from games.bots.profile import Profile, name_for
from games.engine.cards import Card
from games.engine.rules import CLASSIC, Rules, for_rounds
from games.engine.scoring import Result
from games.kinds import Kind
from games.live.entries import LOG_VERSION, NamedBot, Opened, Person
from games.live.fold import opened
from games.models import Room, Table
from games.services import logs
from games.services.archive import copy_table
from games.services.levels import level_for

TABLES_IN_TEN_MINUTES = 40


class Setup(Struct, frozen=True, kw_only=True):
    """What a table starts with, beside its people."""

    rules: Rules = CLASSIC
    rounds: int | None = None  # for a match of just this many rounds, with no target
    partners: Mapping[int, User] = {}  # by the id of the user whose seat each shares; they are not among the users
    bots: Sequence[Profile] = ()
    size: int | None = None  # without one, there is no free seat
    auto_start: bool = False
    decks: Sequence[Sequence[Sequence[Card]]] = ()  # for each of the first rounds, a deck for each seat
    seed: str | None = None
    closes_at: datetime | None = None
    earlier: Sequence[Result] = ()
    head_starts: Sequence[int | None] = ()  # each seat's own nertz pile, or None: the users' seats, then the bots'
    even_out: bool = False
    barred: Sequence[int] = ()  # the users who may not sit down
    owner: int | None = None  # the user who hosts whenever they are here


def person_of(user: User) -> Person:
    return Person(user.pk, str(user), level_for(user), preferences_of(user)["back"])


def open_table(
    club: Club, kind: Kind, users: Sequence[User], setup: Setup, *, public: bool = False, after: Table | None = None
) -> Table:
    """The first user hosts. The caller has checked that they may all play.

    A table that comes `after` another takes its place in their room, or raises IntegrityError if one already has.
    """
    if len(users) == 1:  # the ranked queue seats several, who have waited already
        _check_limits(users[0])
    table = Table(club=club, kind_name=kind.name, public=public, size=0, barred=list(setup.barred))
    # The log comes first: a row without one is an interrupted table, but a log without a row just closes itself.
    entry = logs.start(table.id, lambda at: first_entry(kind, users, setup, at))
    with transaction.atomic():
        if after:
            table.room_id, table.number = after.room_id, after.number + 1
        elif kind.has_room:
            table.room = Room.objects.create(club=club, owner=users[0])
        table.save(force_insert=True)
        copy_table(table, opened(entry))
    return table


def first_entry(kind: Kind, users: Sequence[User], setup: Setup, at: int) -> Opened:
    players: list[Person | NamedBot] = [person_of(user) for user in users]
    for profile in setup.bots:
        players.append(NamedBot(name_for(profile, [player.name for player in players]), profile))
    return Opened(
        at=at,
        version=LOG_VERSION,
        kind=kind.name,
        policy=kind.policy,
        rules=for_rounds(setup.rules, setup.rounds) if setup.rounds else setup.rules,
        fixed_rounds=bool(setup.rounds),
        size=setup.size or len(players),
        players=tuple(players),
        partners={user_id: person_of(partner) for user_id, partner in setup.partners.items()},
        seed=setup.seed or secrets.token_hex(16),
        auto_start=setup.auto_start,
        deals=tuple(tuple(map(tuple, deal)) for deal in setup.decks),
        closes_at=int(setup.closes_at.timestamp() * 1000) if setup.closes_at else None,
        earlier=tuple(setup.earlier),
        head_starts=tuple(setup.head_starts),
        even_out=setup.even_out,
        barred=tuple(setup.barred),
        owner=setup.owner,
    )


def running_tables() -> int:
    """How many run on the whole site, without the resumable ones, which wait for days with nobody there."""
    with all_clubs():
        running = Table.objects.filter(status__in=[Table.Status.WAITING, Table.Status.PLAYING])
        return running.exclude(kind_name__in=kinds.names(lambda kind: kind.policy.resumable)).count()


def _check_limits(user: User) -> None:
    if running_tables() >= settings.MAX_TABLES:
        message = _("The site is full right now. Join an open table, or try again in a few minutes.")
        raise ValidationError(message, code="site_full")
    if not allow("table", user.pk, TABLES_IN_TEN_MINUTES, 600):
        message = _("You can open %(limit)d tables in ten minutes. Please wait a little.")
        raise ValidationError(message, code="too_many_tables", params={"limit": TABLES_IN_TEN_MINUTES})
