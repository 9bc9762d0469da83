"""Only a confirmed address gives or denies anything, and opening a mailed link changes nothing."""

from io import StringIO

import pytest
from allauth.account.models import EmailAddress
from django.core.management import CommandError, call_command
from django.test import Client

from accounts.addresses import owner_of
from tests.accounts.steps import NEW_PASSWORD, PASSWORD, choose_password, link_in, log_in, logged_in, sign_up

pytestmark = pytest.mark.usefixtures("default_club")

ADDRESS = "bea@example.org"


@pytest.fixture
def typist(outbox):
    """The browser of somebody who gave Bea's address by mistake. Its link is the first in the outbox."""
    client = Client()
    sign_up(client, "Typist", ADDRESS, password1=NEW_PASSWORD, password2=NEW_PASSWORD)
    return client


def test_whoever_gets_a_mistyped_addresss_mail_can_neither_confirm_it_nor_reset_the_password(client, typist, outbox):
    for form in ({}, {"password": "a guess"}):
        assert client.post(link_in(outbox[0].body), form).status_code == 200
    client.post("/accounts/password/reset/", {"email": ADDRESS})
    assert (owner_of(ADDRESS), len(outbox)) == (None, 1)


def test_an_unconfirmed_address_does_not_keep_its_owner_from_signing_up_or_logging_in(client, typist, outbox):
    sign_up(client, "Bea", ADDRESS)
    bea = logged_in(client)
    for name, password in [("Bea", PASSWORD), ("Typist", NEW_PASSWORD)]:
        log_in(other := Client(), ADDRESS, password)
        assert logged_in(other).username == name
    with pytest.raises(CommandError, match="Several players"):
        call_command("resetlink", ADDRESS)

    client.post(link_in(outbox[1].body))
    assert owner_of(ADDRESS) == bea
    assert "Another account has this email address" in typist.post(link_in(outbox[0].body)).text
    assert "Another account has this email address" in sign_up(Client(), "Latecomer", ADDRESS).text
    client.post("/accounts/password/reset/", {"email": ADDRESS})
    assert ['"Bea"' in mail.body for mail in outbox[2:]] == [True]
    call_command("resetlink", ADDRESS, stdout=StringIO(), stderr=(said := StringIO()))
    assert "Give this to Bea" in said.getvalue()


def test_an_unconfirmed_address_does_not_keep_its_owner_from_changing_to_it(client_for, player, typist):
    client_for(player).post("/accounts/email/", {"email": ADDRESS, "password": PASSWORD})
    assert EmailAddress.objects.get(user=player).email == ADDRESS


def test_the_front_page_offers_to_confirm_an_address_until_it_is(typist, outbox):
    typist.get("/")  # which says that a link is on its way
    assert "Send a confirmation link" in typist.get("/").text
    typist.post("/accounts/confirm-email/")
    typist.post(link_in(outbox[1].body), follow=True)
    assert "Send a confirmation link" not in typist.get("/").text


@pytest.mark.parametrize("who", ["guest", "outsider"])
def test_another_accounts_links_log_nobody_out(client_for, typist, player, outbox, who, request):
    user = request.getfixturevalue(who)
    client = client_for(user)
    client.post("/accounts/password/reset/", {"email": player.email})
    confirmation, reset = (link_in(mail.body) for mail in outbox)
    for link in (confirmation, reset):
        assert client.get(link, follow=True).status_code == 200
    assert (logged_in(client), owner_of(ADDRESS)) == (user, None)
    client.post(confirmation, {"password": NEW_PASSWORD})
    assert (logged_in(client), owner_of(ADDRESS)) == (user, logged_in(typist))
    choose_password(client, reset)
    assert logged_in(client) == player
