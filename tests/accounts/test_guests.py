from datetime import timedelta

import pytest
from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.backends.db import SessionStore
from django.core.exceptions import ValidationError
from django.utils import timezone

from accounts import guests
from accounts.guests import ensure_user
from accounts.models import User
from accounts.tasks import expire_guests_and_sessions
from clubs import audit
from clubs.scope import club_scope

pytestmark = pytest.mark.django_db


@pytest.fixture
def visit(rf):
    def visit(user=None, address="192.0.2.1"):
        request = rf.post("/", REMOTE_ADDR=address)
        request.user, request.session = user or AnonymousUser(), SessionStore()
        return request

    return visit


def long_ago(name, **fields):
    last_login = timezone.now() - timedelta(days=guests.IDLE_DAYS + 1)
    return User.objects.create_user(name, last_login=last_login, **fields)


def test_a_visitor_becomes_a_guest_once(visit):
    request = visit()
    guest = ensure_user(request)
    assert guest.is_guest and not guest.has_usable_password()
    assert ensure_user(request) == guest == User.objects.get()


def test_a_given_name_renames_a_guest_but_no_registered_player(visit, guest, player, announced):
    assert ensure_user(visit(guest), " Aunt  Bea ").username == "Aunt Bea"
    assert ensure_user(visit(player), "Other").username == "Zoë Lee"
    assert announced == [guest.pk]


def test_a_bad_name_makes_no_guest(visit):
    with pytest.raises(ValidationError, match="reserved"):
        ensure_user(visit(), "admin")
    assert not User.objects.exists()


def test_a_classroom_gets_in_even_when_every_generated_name_collides(visit, monkeypatch):
    monkeypatch.setattr(guests, "random_name", lambda: "Swift Otter")
    assert len({ensure_user(visit()).username for _ in range(30)}) == 30


def test_a_flood_of_guests_is_stopped_at_its_own_address(visit, monkeypatch):
    monkeypatch.setattr(guests, "GUESTS_AN_HOUR", 1)
    ensure_user(visit())
    with pytest.raises(ValidationError, match="Too many new guests"):
        ensure_user(visit())
    assert ensure_user(visit(address="192.0.2.2"))


def test_only_real_changes_of_name_count_against_the_limit(visit, guest):
    for number in range(guests.RENAMES_AN_HOUR):
        ensure_user(visit(guest), guest.username)
        ensure_user(visit(guest), f"Gus {number}")
    with pytest.raises(ValidationError, match="times per hour"):
        ensure_user(visit(guest), "Gustav")


def test_only_idle_guests_who_never_played_expire(visit):
    long_ago("Idle", is_guest=True)
    long_ago("Played", is_guest=True, has_played=True)
    long_ago("Registered")
    ensure_user(visit(long_ago("Returned", is_guest=True)))
    ensure_user(visit(), "New")
    expire_guests_and_sessions()
    assert {user.username for user in User.objects.all()} == {"Played", "Registered", "Returned", "New"}


def test_an_expired_guest_whom_other_rows_mention_stays_without_a_name(club):
    idle = long_ago("Idle", is_guest=True)
    with club_scope(club):
        audit.record(club, idle, "joined")
    expire_guests_and_sessions()
    assert str(User.objects.get(pk=idle.pk)) == "Deleted player"
