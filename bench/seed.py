"""Runs inside the benchmark's site: opens tables for players who are already logged in."""

import secrets
import time
from datetime import timedelta
from itertools import takewhile
from typing import Any

from django.conf import settings
from django.contrib.auth import BACKEND_SESSION_KEY, HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.models import Session
from django.utils import timezone
from msgspec.structs import replace

from accounts.models import User
from clubs.models import DEFAULT_SLUG, Club
from clubs.scope import club_scope
from games.bots.profile import Profile
from games.engine.rules import Rules
from games.kinds import KINDS
from games.live import entries as e
from games.live.hub import Hub
from games.live.simulation import cast_of, steps
from games.live.store import START, to_row
from games.services import archive, runtime
from games.services.tables import Setup, open_table

ENDLESS = Rules(target=500)


def open_tables(
    count: int, seats: int, rounds_played: int = 0, kind: str = "casual", per_seat: int = 1
) -> list[dict[str, Any]]:
    """With two people a seat, the sessions of the second ones come last."""
    club = Club.objects.get(slug=DEFAULT_SLUG)
    earlier = _earlier_rounds(seats, rounds_played)
    logins = []
    with club_scope(club):
        for _ in range(count):
            users = [User.objects.create_user(f"Load {secrets.randbelow(10**12)}") for _ in range(seats * per_seat)]
            partners = {first.pk: second for first, second in zip(users, users[seats:], strict=False)}
            table = open_table(
                club, KINDS[kind], users[:seats], Setup(rules=ENDLESS, partners=partners, auto_start=True)
            )
            if earlier:
                _extend(table.id, earlier)
            logins.append({"id": table.id, "sessions": [log_in(user) for user in users]})
    return logins


def log_in(user: User) -> str:
    data = {
        SESSION_KEY: str(user.pk),
        BACKEND_SESSION_KEY: settings.AUTHENTICATION_BACKENDS[0],
        HASH_SESSION_KEY: user.get_session_auth_hash(),
    }
    return Session.objects.save(secrets.token_hex(16), data, timezone.now() + timedelta(days=1)).session_key


def _earlier_rounds(seats: int, rounds: int) -> list[e.Entry]:
    """A simulated match's entries, from after its opening up to the deal that follows these rounds."""
    played = steps(cast_of([Profile(7)] * seats), ENDLESS, "bench")
    kept = [entry for entry, _ in takewhile(lambda step: step[1].number <= rounds, played)]
    shift = int(time.time() * 1000) - kept[-1].at  # a table that has been deserted for long would close
    return [replace(entry, at=entry.at + shift) for entry in kept[1:] if not isinstance(entry, e.Connected | e.Readied)]


def _extend(table_id: str, entries: list[e.Entry]) -> None:
    async def extend(hub: Hub) -> None:
        head, rows = START.after(await hub.store.read(table_id)), [to_row(entry) for entry in entries]
        for first in range(0, len(rows), 1000):
            await hub.store.append(table_id, head, batch := rows[first : first + 1000], None, False)
            head = head.after(batch)

    runtime.run(extend)
    archive.archive_table(table_id)
