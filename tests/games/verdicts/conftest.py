import pytest

from accounts.models import User
from games.services import runtime


@pytest.fixture(autouse=True)
def archived_on_request(monkeypatch):
    """The archive's own thread cannot see a test's transaction."""
    monkeypatch.setattr(runtime, "_report_marked", lambda table_id: None)


@pytest.fixture
def people(db):
    return [User.objects.create_user(name) for name in ("Ann", "Ben", "Cleo", "Dev")]
