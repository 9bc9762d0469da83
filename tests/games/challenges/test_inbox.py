from datetime import UTC, datetime, timedelta

import pytest
from allauth.account.models import EmailAddress
from django.test import Client
from django.utils import timezone

from accounts.services import delete_account, personal_data, rename
from games.models.inbox import Notice, Subscription
from games.services import inbox, runtime
from games.tasks.challenges import forget_old_notices
from tests.games.challenges.attempts import challenge_in, notices


@pytest.fixture
def tell(owner, member, django_capture_on_commit_callbacks):
    def tell():
        with django_capture_on_commit_callbacks(execute=True):
            deadline = datetime(2027, 7, 1, 2, 30, tzinfo=UTC)
            inbox.notify([member], "{actor} challenged you", "/somewhere/", actor=owner, deadline=deadline)

    return tell


@pytest.fixture
def address(member, settings):
    settings.MAIL_ENABLED = True
    return EmailAddress.objects.create(user=member, email="mabel@example.org", verified=True, primary=True)


def test_the_badge_is_nudged_and_counts_until_the_inbox_is_read(tell, owner, member, client_for, monkeypatch):
    browser, nudges = client_for(member), []
    monkeypatch.setattr(runtime, "publish", lambda group, message: nudges.append((group, message["topic"])))
    tell()
    tell()
    assert nudges == [(f"user.{member.pk}", "inbox")] * 2
    assert "Inbox, 2 unread" in browser.get("/inbox/bell/").text
    assert "challenged you" not in client_for(owner).get("/inbox/").text
    assert browser.get("/inbox/").text.count(">New<") == 2
    assert "unread" not in browser.get("/inbox/bell/").text


def test_opening_a_challenge_reads_its_notices(club, owner, member, client_for):
    challenge, _ = challenge_in(club, owner, member), challenge_in(club, owner, member)
    client_for(member).get(challenge.url)
    assert inbox.unread(member) == 1


def test_mail_is_opt_in_and_gives_the_deadline_in_the_readers_zone(tell, member, address, client_for, mailoutbox):
    tell()
    assert not mailoutbox
    client_for(member).post("/inbox/mail/", {"time_zone": "America/Chicago"})
    tell()
    [mail] = mailoutbox
    assert (mail.to, mail.subject) == ([address.email], "Olive challenged you")
    assert "Wednesday, June 30, 9:30 PM CDT" in mail.body and "http://testserver/somewhere/" in mail.body
    client_for(member).post("/inbox/mail/", {"stop": ""})
    tell()
    assert len(mailoutbox) == 1


def test_no_mail_goes_to_an_address_that_is_not_confirmed(tell, member, address, client_for, mailoutbox):
    client_for(member).post("/inbox/mail/", {"time_zone": "UTC"})
    EmailAddress.objects.update(verified=False)
    tell()
    assert not mailoutbox


def test_one_post_unsubscribes_without_a_session_but_a_look_or_a_wrong_token_does_not(
    tell, member, address, client_for, mailoutbox
):
    client_for(member).post("/inbox/mail/", {"time_zone": "UTC"})
    tell()
    headers, program = mailoutbox[0].message(), Client(enforce_csrf_checks=True)
    assert headers["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    link = headers["List-Unsubscribe"].strip().strip("<>")
    assert link in mailoutbox[0].body and program.get(link).status_code == 200
    assert program.post(link[:-1] + "x/").status_code == 404 and Subscription.objects.exists()
    assert "You are unsubscribed" in program.post(link, {"List-Unsubscribe": "One-Click"}).text
    assert not Subscription.objects.exists()


def test_notices_follow_a_new_name_are_downloaded_and_go_with_the_account(tell, owner, member):
    tell()
    rename(owner, "Olivia")
    assert [notice["text"] for notice in personal_data(member)["inbox"]] == ["Olivia challenged you"]
    delete_account(owner)
    assert notices(member) == ["You are now the owner of Harbour Aces"]


def test_old_notices_are_forgotten(tell, member):
    tell()
    Notice.objects.update(created_at=timezone.now() - timedelta(days=inbox.KEPT_DAYS, seconds=1))
    tell()
    forget_old_notices()
    assert len(notices(member)) == 1
