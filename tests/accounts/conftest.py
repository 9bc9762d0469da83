import pytest
from allauth.account.models import EmailAddress

from accounts.models import User
from accounts.services import set_address
from accounts.signals import access_changed
from tests.accounts.steps import PASSWORD
from tests.games.lobby.conftest import scene  # noqa: F401


@pytest.fixture
def player(db):
    user = User.objects.create_user("Zoë Lee", password=PASSWORD)
    set_address(user, "zoe@example.org")
    EmailAddress.objects.filter(user=user).update(verified=True)
    return user


@pytest.fixture
def no_wait_for_commit(monkeypatch):
    """Runs what waits for a commit straight away, as it would outside a test's transaction."""
    monkeypatch.setattr("django.db.transaction.on_commit", lambda callback, **options: callback())


@pytest.fixture
def outbox(settings, mailoutbox, no_wait_for_commit):
    settings.MAIL_ENABLED = True
    return mailoutbox


@pytest.fixture
def announced(no_wait_for_commit):
    """The ids of those whose sockets were told to check their access."""
    ids = []

    def note(user_id, **kwargs):
        ids.append(user_id)

    access_changed.connect(note)
    yield ids
    access_changed.disconnect(note)


@pytest.fixture
def copied_on_request(monkeypatch):
    """The archive's own thread cannot see a test's transaction."""
    monkeypatch.setattr("games.services.runtime._report_marked", lambda table_id: None)


@pytest.fixture
def committing(django_capture_on_commit_callbacks):
    """`with committing():` runs what waits for a commit when the block ends."""
    return lambda: django_capture_on_commit_callbacks(execute=True)
