import re
from html import unescape

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ValidationError
from django.urls import reverse

from accounts import moving
from accounts.models import User
from nertz_site.logs import without_secrets

pytestmark = pytest.mark.django_db

DEAD = "This link no longer works"


def link_on(client, **query):
    return unescape(
        re.search(r'id="move-link" readonly value="(.*?)"', client.get(reverse("account_move"), query).text)[1]
    )


def test_a_guest_moves_at_a_tap_and_only_once(guest, client_for, announced):
    old, new, third = client_for(guest), client_for(None), client_for(None)
    link, spare = link_on(old, next="/t/abc/"), link_on(old)
    assert "Play as" in new.get(link).text
    assert get_user(old) == guest and get_user(new).is_anonymous and not announced
    assert new.post(link).url == "/t/abc/"
    assert get_user(new) == guest and get_user(old).is_anonymous and guest.pk in announced
    assert DEAD in third.post(link).text and DEAD in third.post(spare).text
    assert get_user(third).is_anonymous and get_user(new) == guest
    assert without_secrets(spare).endswith("/accounts/move/***/")


def test_of_two_taps_at_once_one_wins(guest, client_for, rf):
    token = moving.token_for(guest)
    seen_by_the_slower = moving.guest_for(token)
    client_for(None).post(reverse("account_arrive", args=[token]))
    request = rf.post("/")
    request.user = AnonymousUser()
    with pytest.raises(ValidationError, match="was just used"):
        moving.move_here(request, seen_by_the_slower)


def test_a_guest_who_is_already_on_the_device_is_named_and_then_closed(guest, client_for):
    other = User.objects.create_user("Kit", is_guest=True, family_mode=True)
    link, device = link_on(client_for(guest)), client_for(other)
    page = device.get(link).text
    assert "Kit" in page and "gone for good" in page and "<li>Family mode</li>" in page
    assert get_user(device) == other
    device.post(link)
    assert get_user(device) == guest and not User.objects.get(pk=other.pk).is_active


def test_ones_own_link_changes_nothing(guest, client_for):
    device = client_for(guest)
    link = link_on(device)
    assert "You’re already" in device.post(link).text
    assert get_user(device) == guest and DEAD not in client_for(None).get(link).text


def test_a_link_ends_with_its_time_and_opens_no_account(guest, outsider, client_for, monkeypatch):
    token = moving.token_for(guest)
    assert moving.guest_for(token) == guest
    wrong = [moving.token_for(outsider), token[:-1], f"{outsider.pk}:{token.partition(':')[2]}", "²", "9" * 40, ":"]
    assert not any(map(moving.guest_for, wrong))
    assert "move-link" not in client_for(outsider).get(reverse("account_move")).text
    monkeypatch.setattr(moving, "MINUTES", 0)
    assert moving.guest_for(token) is None
