import pytest

from accounts.models import User
from games.services import runtime


@pytest.fixture(autouse=True)
def copied_on_request(monkeypatch):
    """The archive's own thread cannot see a test's transaction, so tests copy the log themselves."""
    monkeypatch.setattr(runtime, "_report_marked", lambda table_id: None)


@pytest.fixture
def troll(club, enrol):
    return enrol(User.objects.create_user("Tybalt"), club)


@pytest.fixture
def committed(django_capture_on_commit_callbacks):
    """What is done inside `with committed():` has its after-commit work done too."""
    return lambda: django_capture_on_commit_callbacks(execute=True)
