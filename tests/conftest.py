"""The people and clubs that every test has at hand. `owner`, `moderator` and `member` belong to `club`."""

import pytest
from django.core.cache import cache
from django.test import Client
from hypothesis import HealthCheck, settings

from accounts.models import User
from clubs.models import DEFAULT_NAME, DEFAULT_SLUG, Club, Joining, Membership, Role
from clubs.scope import club_scope
from nertz_site.serving import heap

pytest_plugins = ["tests.harness.fixtures", "tests.walker.fixtures"]
heap.collect_rarely()

# Seeded, and never failing for being slow on a busy machine.
settings.register_profile("nertz", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("nertz")


@pytest.fixture(autouse=True)
def fresh_rate_limits():
    cache.clear()


@pytest.fixture
def enrol(db):
    """enrol(user, club, role="member") puts somebody in a club, and returns them."""

    def enrol(user, club, role=Role.MEMBER):
        with club_scope(club):
            Membership.objects.create(club=club, user=user, role=role)
        return user

    return enrol


@pytest.fixture
def default_club(db):
    return Club.objects.get_or_create(slug=DEFAULT_SLUG, defaults={"name": DEFAULT_NAME})[0]


@pytest.fixture
def owner(db):
    return User.objects.create_user("Olive")


@pytest.fixture
def club(owner, enrol):
    """A listed club that anybody may join."""
    club = Club.objects.create(slug="aces", name="Harbour Aces")
    enrol(owner, club, Role.OWNER)
    return club


@pytest.fixture
def moderator(club, enrol):
    return enrol(User.objects.create_user("Morgan"), club, Role.MODERATOR)


@pytest.fixture
def member(club, enrol):
    return enrol(User.objects.create_user("Mabel"), club)


@pytest.fixture
def private_club(owner, moderator, member, enrol):
    """A private club, with the same three people in the same roles."""
    club = Club.objects.create(slug="kitchen", name="Kitchen Table", listed=False, joining=Joining.INVITE)
    for user, role in [(owner, Role.OWNER), (moderator, Role.MODERATOR), (member, Role.MEMBER)]:
        enrol(user, club, role)
    return club


@pytest.fixture
def guest(db):
    """A guest, who is in the default club only."""
    return User.objects.create_user("Gus", is_guest=True)


@pytest.fixture
def outsider(db):
    """A registered player, who is in neither `club` nor `private_club`."""
    return User.objects.create_user("Otto")


@pytest.fixture
def other_club(outsider, enrol):
    """A second listed club, which `outsider` owns."""
    club = Club.objects.create(slug="jokers", name="Valley Jokers")
    enrol(outsider, club, Role.OWNER)
    return club


@pytest.fixture
def administrator(db):
    return User.objects.create_user("Ada", is_staff=True, is_superuser=True)


@pytest.fixture
def client_for(db):
    """client_for(user) is a browser logged in as that user; client_for(None) is a visitor's."""

    def client_for(user):
        client = Client()
        if user is not None:
            client.force_login(user)
        return client

    return client_for
