import pytest

from accounts.models import User


@pytest.fixture
def ann(default_club):
    return User.objects.create_user("Ann")


@pytest.fixture
def ben(default_club):
    return User.objects.create_user("Ben")


@pytest.fixture
def cat(default_club):
    return User.objects.create_user("Cat")
