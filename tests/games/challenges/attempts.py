"""Challenges for tests. An attempt opens a real table, and is then played out on the virtual clock."""

from datetime import timedelta
from random import Random
from unittest.mock import patch

from django.utils import timezone

from clubs.scope import club_scope
from games.bots.profile import Profile
from games.engine.rules import Rules
from games.live import entries as e
from games.live.history import history
from games.live.simulation import steps_from
from games.live.store import to_entry
from games.models.challenges import Audience, Challenge
from games.models.inbox import Notice
from games.services import runtime
from games.services.archive import archive_history
from games.services.challenges import attempts, making

QUICK = Rules(nertz_size=5)


def challenge_in(club, creator, *invited, rounds=1, audience=None, hours=24):
    """Each of a test's challenges has its own deals, and the same ones in every run."""
    audience = audience or (Audience.NAMED if invited else Audience.LINK)
    with club_scope(club), patch.object(making, "secrets") as secrets:
        seed = f"{Challenge.objects.count():032}"
        secrets.SystemRandom.return_value, secrets.token_hex.return_value = Random(seed), seed
        terms = making.fresh_terms(QUICK, [Profile(5)] * 2, rounds)
        return making.create(club, creator, terms, timedelta(hours=hours), audience, invited)


def opening(table):
    return to_entry(runtime.run(lambda hub: hub.store.read(table.id))[0])


def log_of(table, level=7, rounds=None):
    """The table's own first entry, played by a bot of this level to its end, or for so many rounds."""
    opened, log = opening(table), []
    for entry, state in steps_from(opened, [Profile(level), *(bot.profile for bot in opened.players[1:])]):
        log.append(entry)
        if len(state.results) == rounds:
            break
    return log


def play(challenge, user, level=7, rounds=None, then_expire=False):
    with club_scope(challenge.club):
        entrant = attempts.enter(challenge, user)
        log = log_of(entrant.table, level, rounds)
        if then_expire:
            log.append(e.Closed(log[-1].at, "expired"))
        archive_history(entrant.table, history(log))
        entrant.refresh_from_db()
        challenge.refresh_from_db()
        entrant.table.refresh_from_db()
    return entrant


def move_deadline(challenge, **from_now):
    """As if time had passed: the reminder keeps its distance from the deadline."""
    with club_scope(challenge.club):
        shift = timezone.now() + timedelta(**from_now) - challenge.closes_at
        times = {"closes_at": challenge.closes_at + shift, "created_at": challenge.created_at + shift}
        times["remind_at"] = challenge.remind_at and challenge.remind_at + shift
        Challenge.objects.filter(pk=challenge.pk).update(**times)
        challenge.refresh_from_db()


def is_closed(challenge):
    with club_scope(challenge.club):
        challenge.refresh_from_db()
    return challenge.closed_at is not None


def notices(user):
    return [str(notice) for notice in Notice.objects.filter(user=user).order_by("pk")]
