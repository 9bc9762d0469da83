from celery import shared_task

from accounts import friends
from social.services import invitations


@shared_task
def forget_old_requests_and_invitations() -> None:
    friends.forget_old_requests()
    invitations.forget_old()
