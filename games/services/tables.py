"""Opening a table, and acting on it from outside a socket. Call these in the table's club's scope."""

import secrets
from collections.abc import Sequence
from datetime import datetime
from functools import partial

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from accounts.limits import allow
from accounts.models import User
from accounts.preferences import preferences_of
from clubs.models import Club
from clubs.scope import all_clubs
from games.bots.profile import Profile, name_for
from games.engine.cards import Card
from games.engine.rules import CLASSIC, Rules
from games.live import decide, protocol, public
from games.live.entries import LOG_VERSION, NamedBot, Opened, Person
from games.live.fold import opened
from games.live.hub import Hub
from games.live.protocol import Refusal
from games.live.replica import due_time
from games.live.store import StoreUnavailable, to_row
from games.models import Kind, Table
from games.services import ladder, news, runtime
from games.services.archive import copy_table

TABLES_IN_TEN_MINUTES = 40


def person_of(user: User) -> Person:
    return Person(user.pk, str(user), ladder.level_for(user), preferences_of(user)["back"])


def open_table(
    club: Club,
    *users: User,
    kind: protocol.Kind = "casual",
    rules: Rules = CLASSIC,
    bots: Sequence[Profile] = (),
    size: int | None = None,
    public: bool = False,
    auto_start: bool = False,
    decks: Sequence[Sequence[Sequence[Card]]] = (),
    seed: str | None = None,
    closes_at: datetime | None = None,
    previous: Table | None = None,
) -> Table:
    """The first user hosts. `decks` prepares the first rounds' deals: for each round, a deck for each seat."""
    if len(users) == 1:  # the ranked queue seats several, who have waited already
        _check_room(users[0])
    players: list[Person | NamedBot] = [person_of(user) for user in users]
    for profile in bots:
        players.append(NamedBot(name_for(profile, [player.name for player in players]), profile))
    first_entry = partial(
        Opened,
        version=LOG_VERSION,
        kind=kind,
        rules=rules,
        size=size or len(players),
        players=tuple(players),
        seed=seed or secrets.token_hex(16),
        auto_start=auto_start,
        deals=tuple(tuple(map(tuple, deal)) for deal in decks),
        closes_at=int(closes_at.timestamp() * 1000) if closes_at else None,
    )
    table = Table(club=club, kind=kind, public=public, previous=previous, size=size or len(players))

    async def start_log(hub: Hub) -> Opened:
        entry = first_entry(at=hub.store.now())
        await hub.store.create(table.id, to_row(entry), due_time(opened(entry), entry.at))
        return entry

    # The log comes first: a row without one is an interrupted table, but a log without a row just closes itself.
    state = opened(runtime.run(start_log))
    with transaction.atomic():
        table.save(force_insert=True)
        copy_table(table, state)
    return table


def running_tables() -> int:
    """Not challenges, whose tables wait for days with nobody there."""
    with all_clubs():
        running = Table.objects.filter(status__in=[Table.Status.WAITING, Table.Status.PLAYING])
        return running.exclude(kind=Kind.CHALLENGE).count()


def _check_room(user: User) -> None:
    if running_tables() >= settings.MAX_TABLES:
        raise ValidationError("The site is full just now. Join a table that is open, or try again in a few minutes.")
    if not allow("table", user.pk, TABLES_IN_TEN_MINUTES, 600):
        raise ValidationError(f"You can open {TABLES_IN_TEN_MINUTES} tables in ten minutes. Please wait a little.")


def look(table: Table) -> protocol.TableView:
    """The public view as it is now. Raises LogGone or StoreUnavailable."""

    async def look(hub: Hub) -> protocol.TableView:
        async with hub.open(table.id) as room:
            await room.replica.poll()
            return public.table_view(room.replica.table, room.replica.now())

    return runtime.run(look)


def submit(table: Table, proposal: decide.Proposal) -> Refusal | None:
    """Puts one of `decide`'s proposals to the table. Raises LogGone or StoreUnavailable."""

    async def submit(hub: Hub) -> decide.Decision:
        async with hub.open(table.id) as room:
            await room.replica.poll()
            return await room.replica.submit(proposal)

    decision = runtime.run(submit)
    return decision if isinstance(decision, str) else None


def sit(table: Table, user: User) -> Refusal | None:
    refusal = submit(table, partial(decide.sit, person=person_of(user)))
    return None if refusal is protocol.Denied.ALREADY_SEATED else refusal


def is_gone(table: Table) -> bool:
    """Whether the log has expired or was lost. During an outage it counts as there, and the page keeps trying."""
    try:
        return bool(runtime.run(lambda hub: hub.store.gone([table.id])))
    except StoreUnavailable:
        return False


def rematch(table: Table, user: User) -> Table:
    """The finished table's successor, which the first to ask opens. It deals once it is full again."""
    if successor := Table.objects.filter(previous=table).first():
        return successor
    bots = [Profile(**seat.bot) for seat in table.seats.all() if seat.bot is not None]
    same = partial(open_table, rules=table.rules, bots=bots, size=table.size, public=table.public)
    try:
        successor = same(table.club, user, auto_start=True, previous=table)
    except IntegrityError:
        return Table.objects.get(previous=table)
    news.tell_table(table.id, "result")
    return successor
