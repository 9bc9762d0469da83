from celery import shared_task
from django.core.management import call_command
from django.db import transaction

from accounts import guests, mail
from accounts.models import QueuedMail, User


def queue_mail(user: User, address: str, subject: str, body: str, headers: dict[str, str] | None = None) -> None:
    """It goes once the transaction commits. If that call for a worker is lost, the schedule finds the mail."""
    QueuedMail.objects.create(user=user, address=address, subject=subject, body=body, headers=headers or {})
    transaction.on_commit(lambda: send_queued_mail.delay(), robust=True)


@shared_task
def send_queued_mail() -> None:
    mail.send_due()


@shared_task
def expire_guests_and_sessions() -> None:
    guests.expire_guests()
    call_command("clearsessions")
