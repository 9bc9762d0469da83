"""Many guests can have one name, and none of them passes for, or gets in the way of, a registered player."""

import pytest
from django.contrib.auth import authenticate, get_user
from django.core.exceptions import ValidationError
from django.urls import reverse

from accounts import services
from accounts.models import User
from accounts.search import matching, player_named
from tests.accounts.steps import PASSWORD

pytestmark = pytest.mark.django_db


@pytest.fixture
def moms():
    return [User.objects.create_user(name, is_guest=True) for name in ("Mom", "Mom", "M0m")]


def shown(users):
    return [str(User.objects.get(pk=user.pk)) for user in users]


def sign_up(client, name):
    return client.post(reverse("account_signup"), {"username": name, "password1": PASSWORD, "password2": PASSWORD})


def test_guests_are_marked_for_as_long_as_a_registered_player_has_their_name(moms, guest, outsider):
    assert shown(moms) == ["Mom", "Mom", "M0m"]
    services.rename(outsider, "Mom")
    services.rename(guest, "mom")
    assert [str(outsider), str(guest)] == ["Mom", "mom (guest)"]
    assert str(User.objects.create_user("Mom", is_guest=True)) == "Mom (guest)"
    assert shown(moms) == ["Mom (guest)", "Mom (guest)", "M0m (guest)"]
    services.rename(outsider, "Gus")
    services.rename(guest, "Gus")
    assert shown([*moms, guest]) == ["Mom", "Mom", "M0m", "Gus (guest)"]
    services.delete_account(outsider)
    assert shown([guest]) == ["Gus"]


def test_the_first_to_sign_up_keeps_the_name_and_logs_in_by_it(moms, client_for):
    first, second = client_for(moms[1]), client_for(moms[0])
    assert sign_up(first, "Mom").status_code == 302
    assert "That name is taken" in sign_up(second, "Mom").text
    assert get_user(second).is_guest
    assert shown(moms) == ["Mom (guest)", "Mom", "M0m (guest)"]
    assert authenticate(None, username="mom", password=PASSWORD) == moms[1]


def test_a_typed_name_never_picks_one_guest_of_several(moms):
    with pytest.raises(ValidationError, match="Several guests are named Mom"):
        player_named("Mom")
    assert player_named("m0m") == moms[2]
    registered = User.objects.create_user("Mom")
    assert player_named("mom") == registered
    assert player_named("Mom (guest)", User.objects.exclude(pk=moms[0].pk)) == moms[1]
    assert moms[0] in User.objects.filter(matching("Mom (guest)", "username"))


def test_resetting_a_guests_name_touches_no_other_mom(moms, guest):
    registered = User.objects.create_user("Mom", password=PASSWORD)
    services.reset_name(moms[0], "Calm Owl")
    services.reset_name(moms[1], "Calm Fox")
    services.rename(guest, "Mom")
    assert authenticate(None, username="Mom", password=PASSWORD) == registered
    with pytest.raises(ValidationError, match="removed that name"):
        services.rename(moms[0], "Mom")


def test_a_moderator_can_tell_them_apart(moms, administrator, client_for, default_club):
    page = client_for(administrator).get(default_club.url("mod_players"), {"q": "Mom"}).text
    assert all(f"Guest #{mom.pk}<" in page for mom in moms[:2])
