import pytest

from accounts.models import User
from clubs.scope import club_scope


@pytest.fixture
def in_club(default_club):
    with club_scope(default_club):
        yield default_club


@pytest.fixture
def people(db):
    return [User.objects.create_user(name) for name in ("Ann", "Ben", "Cleo", "Dev", "Eve", "Finn")]
