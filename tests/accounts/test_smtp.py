"""Mail through the site's own task runner and a real SMTP server."""

import socket
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from playwright.sync_api import expect

from accounts.tasks import send_mail
from tests.accounts.steps import NEW_PASSWORD, PASSWORD, link_in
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


@pytest.mark.parametrize("runner", ["celery", "standalone"])
@pytest.mark.parametrize(("busy_for", "delivered"), [(5, ["Hello"]), (6, [])])
def test_mail_is_retried_five_times_and_then_logged(smtp, settings, monkeypatch, caplog, runner, busy_for, delivered):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT, settings.EMAIL_USE_TLS = "127.0.0.1", smtp.port, False
    settings.CELERY_TASK_ALWAYS_EAGER, settings.CELERY_TASK_EAGER_PROPAGATES = runner == "celery", False
    monkeypatch.setattr("celery.app.autoretry.get_exponential_backoff_interval", lambda **options: 0)
    smtp.handler.busy_for = busy_for

    def errors():
        return [record for record in caplog.records if record.levelname == "ERROR"]

    send_mail.delay("Hello", "Your turn", ["zoe@example.org"])
    wait_until(lambda: smtp.handler or errors())
    assert (smtp.handler.tries, [mail["Subject"] for mail in smtp.handler]) == (6, delivered)
    assert len(errors()) == (not delivered)


@pytest.mark.parametrize("mode", ["standalone", "full"])
def test_a_forgotten_password_is_reset_by_mail(smtp, new_site, visitor, mode):
    env = {"NERTZ_SMTP_HOST": "127.0.0.1", "NERTZ_SMTP_PORT": str(smtp.port), "NERTZ_SMTP_SECURITY": "none"}
    site = new_site(mode, env=env).start()
    page = visitor(f"{site.url}/accounts/signup/", phone=True)
    page.get_by_label("Name", exact=True).fill("Zoë Lee")
    page.get_by_label("E-mail address").fill("zoe@example.org")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").click()
    wait_until(lambda: len(smtp.handler) == 1)

    page.context.clear_cookies()
    page.goto(f"{site.url}/accounts/login/")
    page.get_by_role("link", name="Forgot your password?").click()
    page.get_by_label("E-mail address").fill("Zoe@example.org")
    page.get_by_role("button", name="Send the link").click()
    wait_until(lambda: len(smtp.handler) == 2)
    mail = smtp.handler[1]
    assert mail["To"] == "zoe@example.org"

    page.goto(link_in(mail.get_content()))
    page.get_by_label("New password", exact=True).fill(NEW_PASSWORD)
    page.get_by_label("New password again").fill(NEW_PASSWORD)
    page.get_by_role("button", name="Save and log in").click()
    expect(page.get_by_text("You are logged in as Zoë Lee.")).to_be_visible()
