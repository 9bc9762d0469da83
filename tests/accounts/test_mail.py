from io import StringIO

import pytest
from allauth.account.models import EmailAddress
from django.core.management import CommandError, call_command

from accounts.views.profile import CONFIRMATIONS_AN_HOUR
from tests.accounts.steps import NEW_PASSWORD, PASSWORD, choose_password, link_in, log_in, logged_in, sign_up

pytestmark = pytest.mark.django_db


def test_a_new_address_is_confirmed_by_its_link(client, outbox):
    sign_up(client, "O'Brien", "Bea@Example.org")
    [mail] = outbox
    assert mail.to == ["bea@example.org"] and "O'Brien" in mail.body
    assert "Not confirmed" in client.get("/accounts/settings/").text
    assert "bea@example.org" in client.get(link_in(mail.body)).text
    assert "Not confirmed" not in client.post(link_in(mail.body), follow=True).text
    assert EmailAddress.objects.get().verified


def test_without_mail_everything_works_and_nothing_claims_to_have_sent_any(client, mailoutbox, no_wait_for_commit):
    pages = [
        client.get(sign_up(client, "Bea", "bea@example.org", next="/accounts/settings/")["Location"]),
        client.post("/accounts/email/", {"email": "new@example.org", "password": PASSWORD}, follow=True),
        client.post("/accounts/confirm-email/", follow=True),
        client.post("/accounts/password/reset/", {"email": "new@example.org"}, follow=True),
        client.get("/accounts/password/reset/done/"),
    ]
    assert logged_in(client).email == "new@example.org"
    assert not any(
        "on its way" in page.text or "confirm" in page.text.split("<main")[1].replace("confirm-email", "")
        for page in pages
    )
    assert "doesn’t send email" in pages[-2].text and "resetlink" not in pages[-2].text
    assert mailoutbox == []


def test_a_reset_link_points_at_the_site_and_works_once(client, player, outbox, settings, announced):
    settings.SITE_URL = "https://nertz.example.org"
    client.post("/accounts/password/reset/", {"email": " ZOE@example.org"})
    link = link_in(outbox[0].body)
    assert link.startswith("https://nertz.example.org/accounts/")
    choose_password(client, link)
    assert logged_in(client).check_password(NEW_PASSWORD)
    assert announced == [player.pk]
    assert "was already used" in client.get(link).text


def test_an_unknown_address_gets_the_same_answer_and_no_mail(client, outbox):
    assert "If an account has" in client.post("/accounts/password/reset/", {"email": "a@b.org"}, follow=True).text
    assert outbox == []


def test_changing_the_address_needs_the_password_and_tells_the_old_one(client_for, player, outbox):
    client = client_for(player)
    assert "isn’t your password" in client.post("/accounts/email/", {"email": "new@example.org", "password": "no"}).text
    client.post("/accounts/email/", {"email": "new@example.org", "password": PASSWORD})
    assert [mail.to for mail in outbox] == [["zoe@example.org"], ["new@example.org"]]
    assert list(EmailAddress.objects.values_list("email", "verified")) == [("new@example.org", False)]


def test_an_address_can_be_removed_but_not_taken_from_another(client, player):
    sign_up(client, "Bea", "bea@example.org")
    assert "Another account" in client.post("/accounts/email/", {"email": player.email, "password": PASSWORD}).text
    client.post("/accounts/email/", {"email": "", "password": PASSWORD})
    assert logged_in(client).email == ""
    assert EmailAddress.objects.get().user == player


def test_confirmation_links_are_limited(client_for, player, outbox):
    EmailAddress.objects.update(verified=False)
    client = client_for(player)
    for _ in range(CONFIRMATIONS_AN_HOUR + 1):
        client.post("/accounts/confirm-email/")
    assert len(outbox) == CONFIRMATIONS_AN_HOUR


def test_an_administrator_issues_a_reset_link_without_mail(client, player):
    printed = StringIO()
    call_command("resetlink", "zoe", "lee", stdout=printed, stderr=StringIO())
    choose_password(client, printed.getvalue().strip())
    client.logout()
    assert log_in(client, player.username, NEW_PASSWORD).status_code == 302


@pytest.mark.parametrize(("name", "reason"), [("Gus", "no password to reset"), ("Who", "Nobody is named Who")])
def test_there_is_no_reset_link_for_a_guest_or_a_stranger(guest, name, reason):
    with pytest.raises(CommandError, match=reason):
        call_command("resetlink", name)
