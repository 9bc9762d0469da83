import pytest
from allauth.account.models import EmailAddress

from accounts.models import User
from accounts.services import set_address
from accounts.signals import access_changed
from tests.accounts.steps import PASSWORD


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
