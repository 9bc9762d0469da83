import pytest

from clubs.scope import club_scope


@pytest.fixture
def in_club(club):
    with club_scope(club):
        yield
