"""Mail waits in the database until a mail server has taken it, so neither a restart nor an outage loses any."""

import logging
from datetime import timedelta

from django.core.mail import EmailMessage
from django.utils import timezone

from accounts.models import QueuedMail

logger = logging.getLogger(__name__)

TRIES = 12  # the last is about eight hours after the first
FIRST_WAIT = timedelta(seconds=15)  # and it doubles
SENDING = timedelta(minutes=2)  # after which a sender counts as dead, and another tries


def send_due() -> None:
    """Stops at the first failure, so that a dead mail server holds up a worker for one timeout only."""
    while mail := QueuedMail.objects.filter(due_at__lte=timezone.now()).order_by("due_at", "pk").first():
        if claim(mail) and not send(mail):
            return


def claim(mail: QueuedMail) -> bool:
    """Of several senders, one gets it."""
    unclaimed = QueuedMail.objects.filter(pk=mail.pk, tries=mail.tries)
    mail.tries += 1
    return bool(unclaimed.update(tries=mail.tries, due_at=timezone.now() + SENDING))


def send(mail: QueuedMail) -> bool:
    queued = QueuedMail.objects.filter(pk=mail.pk)
    try:
        EmailMessage(mail.subject, mail.body, None, [mail.address], headers=mail.headers).send()
    except (OSError, ValueError) as error:  # SMTP's own errors are OSErrors, and a bad header is a ValueError
        if mail.tries < TRIES:
            logger.warning("Could not send mail %s, and will try again: %r", mail.pk, error)
            queued.update(due_at=timezone.now() + FIRST_WAIT * 2 ** (mail.tries - 1))
        else:
            logger.error("Gave up on mail %s after %s tries: %r", mail.pk, TRIES, error)
            queued.delete()
        return False
    queued.delete()
    return True
