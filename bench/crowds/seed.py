"""Runs inside the benchmark's site: makes what the crowds come to."""

from typing import Any

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.utils import timezone

from accounts.models import User
from bench.seed import log_in, open_tables
from clubs.models import DEFAULT_SLUG, Club, Membership, Role
from clubs.scope import club_scope
from events.services import entries, planning
from events.services.plan import Plan
from games.bots.profile import Profile
from games.services import simulated
from games.services.casual import CASUAL, open_casual
from games.services.tables import Setup

PLAYING_TABLES, MEMBERS, WAITING_TABLES = 4, 300, 20


def announce_swiss(entrants: int) -> str:
    """Returns its address. The first members have entered, and it waits for the last, who is its organizer."""
    club = Club.objects.get(slug=DEFAULT_SLUG)
    *members, organizer = User.objects.filter(username__startswith="Member ").order_by("pk")
    with club_scope(club):
        Membership.objects.update_or_create(club=club, user=organizer, defaults={"role": Role.MODERATOR})
        event = planning.create(club, organizer, Plan(format="swiss", starts_at=timezone.now(), pace="by_hand"))
        for member in members[:entrants]:
            entries.enter(event, member)
    return event.url


def prepare(password: str) -> dict[str, Any]:
    club, hashed = Club.objects.get(slug=DEFAULT_SLUG), make_password(password)
    members = [User.objects.create_user(f"Member {number}") for number in range(MEMBERS)]
    for member in members:
        member.password = hashed  # hashing each would take minutes
    User.objects.bulk_update(members, ["password"])
    log = simulated.simulate(CASUAL, dict.fromkeys(members[:4], Profile(6)), Setup(seed="bench"), timezone.now())
    with club_scope(club):
        waiting = [open_casual(club, host, Setup(size=8)).url for host in members[-WAITING_TABLES:]]
    return {
        "cookie": settings.SESSION_COOKIE_NAME,
        "members": [{"id": member.pk, "name": str(member), "session": log_in(member)} for member in members],
        "match": f"/m/{simulated.store(club, log).id}/",
        "waiting": waiting,
        "new_club": Club.objects.create(slug="new", name="New Club").url("home"),
        "playing": open_tables(PLAYING_TABLES, seats=4),
    }
