"""Runs inside the benchmark's site: how much of the time that archiving ranked matches takes their club's lock is held.

Each match is archived after each of its rounds, from a real log, as a worker would do it. The lock is held from the
moment that it is taken until its transaction has committed.
"""

import time
from collections import defaultdict

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from clubs.models import DEFAULT_SLUG, Club
from clubs.scope import club_scope
from games.bots.profile import Profile
from games.live import entries as e
from games.live.hub import Hub
from games.live.store import NEVER, START, to_row
from games.models import Table
from games.services import archive, runtime
from games.services.club_rules import ranked_rules
from games.services.ranked import standings
from games.services.ranked.queue import RANKED
from games.services.simulated import simulate
from games.services.tables import Setup

MATCHES, SEATS, PLAYERS = 20, 4, 12


def measure() -> dict[str, float]:
    club = Club.objects.get(slug=DEFAULT_SLUG)
    users = [User.objects.create_user(f"Player {number}") for number in range(PLAYERS)]
    seconds: dict[str, float] = defaultdict(float)
    take_lock = standings.lock

    def add(name: str, since: float) -> None:
        seconds[name] += time.perf_counter() - since

    def timed_lock(club: Club) -> None:
        since = time.perf_counter()
        take_lock(club)
        # Ahead of the other work that waits for the commit, which needs no lock.
        transaction.get_connection().run_on_commit.insert(0, (set(), lambda: add("locked", since), False))

    standings.lock = timed_lock
    for number in range(MATCHES):
        players = {users[(number + 5 * seat) % PLAYERS]: Profile(3 + seat) for seat in range(SEATS)}
        log = simulate(RANKED, players, Setup(rules=ranked_rules(club), seed=str(number)), timezone.now())
        with club_scope(club):
            table = Table.objects.create(club=club, kind_name=RANKED.name, size=SEATS)
        deals = [index + 1 for index, entry in enumerate(log) if isinstance(entry, e.Dealt)]
        for length in (*deals, len(log)):
            _write(table.id, log[:length])
            since = time.perf_counter()
            archive.archive_table(table.id)
            add("archiving", since)
    figures = {f"{name}_ms_a_match": round(1000 * total / MATCHES, 1) for name, total in seconds.items()}
    return figures | {"share_locked": round(seconds["locked"] / seconds["archiving"], 3)}


def _write(table_id: str, entries: list[e.Entry]) -> None:
    async def extend(hub: Hub) -> None:
        if not await hub.store.read(table_id):
            await hub.store.create(table_id, to_row(entries[0]), NEVER)
        rows = await hub.store.read(table_id)
        await hub.store.append(table_id, START.after(rows), [*map(to_row, entries[len(rows) :])], None, False)

    runtime.run(extend)
