"""Mail through the site's own task runner and a real SMTP server."""

import re
import socket
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from django.utils import timezone
from playwright.sync_api import expect

from accounts.mail import SENDING, TRIES, claim
from accounts.models import QueuedMail
from accounts.services import delete_account
from accounts.tasks import queue_mail, send_queued_mail
from tests.accounts.steps import NEW_PASSWORD, PASSWORD, link_in
from tests.harness.player import Player
from tests.harness.waiting import wait_until


class Mailbox(list):
    busy_for = tries = 0

    async def handle_DATA(self, server, session, envelope):
        self.tries += 1
        if self.tries <= self.busy_for:
            return "451 Try again later"
        self.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


@pytest.fixture
def smtp():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = Controller(Mailbox(), hostname="127.0.0.1", port=port, ready_timeout=30)
    server.start()
    yield server
    server.stop()


@pytest.fixture
def through_smtp(smtp, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT, settings.EMAIL_USE_TLS = "127.0.0.1", smtp.port, False
    return smtp.handler


@pytest.mark.parametrize(("busy_for", "delivered"), [(TRIES - 1, ["Hello"]), (TRIES, [])])
def test_mail_is_tried_again_later_and_at_last_logged(through_smtp, player, caplog, busy_for, delivered):
    through_smtp.busy_for = busy_for
    queue_mail(player, player.email, "Hello", "Your turn")
    for tries in range(1, TRIES + 1):
        send_queued_mail()
        send_queued_mail()  # too soon
        assert through_smtp.tries == tries
        QueuedMail.objects.update(due_at=timezone.now())
    assert [mail["Subject"] for mail in through_smtp] == delivered
    assert [record.levelname for record in caplog.records].count("ERROR") == (not delivered)
    assert not QueuedMail.objects.exists()


def test_one_of_two_senders_gets_a_mail_and_it_is_due_again_if_that_one_dies(player):
    queue_mail(player, player.email, "Hello", "Your turn")
    assert [claim(mail) for mail in (QueuedMail.objects.get(), QueuedMail.objects.get())] == [True, False]
    assert timezone.now() < QueuedMail.objects.get().due_at <= timezone.now() + SENDING


def test_a_deleted_account_gets_no_more_mail(player):
    queue_mail(player, player.email, "Hello", "Your turn")
    delete_account(player)
    assert not QueuedMail.objects.exists()


SIGN_UP = {"username": "Zoë Lee", "email": "zoe@example.org", "password1": PASSWORD, "password2": PASSWORD}
TIME_PASSES = """
from django.utils import timezone
from accounts.models import QueuedMail, User
from games.services.inbox import unsubscribe_signer
from games.models.inbox import Subscription
QueuedMail.objects.update(due_at=timezone.now())
zoe = User.objects.get(email="zoe@example.org")
Subscription.objects.create(user=zoe, time_zone="UTC")
print(unsubscribe_signer().sign(str(zoe.pk)))
"""


@pytest.mark.parametrize("mode", ["standalone", "full"])
def test_mail_outlasts_a_restart_and_a_guest_who_opens_each_kind_of_link_is_kept(smtp, new_site, visitor, mode):
    env = {"NERTZ_SMTP_HOST": "127.0.0.1", "NERTZ_SMTP_PORT": str(smtp.port), "NERTZ_SMTP_SECURITY": "none"}
    site, mailbox = new_site(mode, env=env).start(), smtp.handler
    mailbox.busy_for = 1
    Player(site.url).post("/accounts/signup/", **SIGN_UP)
    wait_until(lambda: mailbox.tries)
    site.kill()
    unsubscribe_token = site.shell(TIME_PASSES).strip()
    site.restart()
    wait_until(lambda: mailbox)

    page = visitor(site.url, phone=True)
    page.get_by_role("button", name="Play with friends").click()
    expect(page).to_have_url(re.compile("/t/"))
    table = page.url

    page.goto(link_in(mailbox[0].get_content()))
    page.get_by_label("password").fill(PASSWORD)
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_text("Zoë Lee’s email is confirmed.")).to_be_visible()

    page.goto(f"{site.url}/accounts/password/reset/")
    page.get_by_label("Email").fill("Zoe@example.org")
    page.get_by_role("button", name="Send the link").click()
    expect(page.get_by_role("heading", name="Check your email")).to_be_visible()
    wait_until(lambda: len(mailbox) == 2)
    assert mailbox[1]["To"] == "zoe@example.org"
    reset_link = link_in(mailbox[1].get_content())
    page.goto(reset_link)
    expect(page.get_by_text("Until then, nothing changes.")).to_be_visible()

    for _ in ("opened", "and opened again"):
        page.goto(f"{site.url}/inbox/unsubscribe/{unsubscribe_token}/", wait_until="networkidle")
        expect(page.get_by_role("button", name="Unsubscribe")).to_be_visible()

    page.goto(table)
    expect(page.get_by_role("button", name="Add a bot")).to_be_visible()  # still the host

    page.context.clear_cookies()
    page.goto(reset_link)
    page.get_by_label("New password", exact=True).fill(NEW_PASSWORD)
    page.get_by_label("Confirm new password").fill(NEW_PASSWORD)
    page.get_by_role("button", name="Save and log in").click()
    expect(page.get_by_text("You’re logged in as Zoë Lee.")).to_be_visible()
