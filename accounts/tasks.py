from celery import shared_task
from django.core import mail
from django.core.management import call_command

from accounts import guests


# SMTP's own errors are OSErrors too.
@shared_task(autoretry_for=(OSError,), retry_backoff=15, max_retries=5)
def send_mail(subject: str, body: str, recipients: list[str], headers: dict[str, str] | None = None) -> None:
    mail.EmailMessage(subject, body, None, recipients, headers=headers).send()


@shared_task
def expire_guests_and_sessions() -> None:
    guests.expire_guests()
    call_command("clearsessions")
