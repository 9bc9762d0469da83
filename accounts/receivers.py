from typing import Any

from allauth.account.signals import password_changed, password_reset, user_signed_up
from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.dispatch import receiver
from django.http import HttpRequest

from accounts import merging
from accounts.languages import adopt_language
from accounts.models import User
from accounts.preferences import adopt_preferences
from accounts.sessions import renew
from accounts.signals import announce_access_change


@receiver(user_signed_up)
def after_signup(request: HttpRequest, user: User, **kwargs: Any) -> None:
    adopt_language(request, user)  # The first mail is written before the log-in.


@receiver(user_logged_in)
def after_login(request: HttpRequest, user: User, **kwargs: Any) -> None:
    renew(request.session)
    adopt_preferences(user, request.COOKIES)
    adopt_language(request, user)
    if user.offered_to_id:  # a guest who is playing again
        merging.offer(user, None)


@receiver(user_logged_out)
def after_logout(request: HttpRequest, user: User | None, **kwargs: Any) -> None:
    if user:
        if guest := user if user.is_guest else merging.former_guest(request.session):
            merging.leave_behind(guest)
        # Django would flush only after this signal, and a socket that checked at once would find its session alive.
        request.session.flush()
        announce_access_change(user.pk)


@receiver([password_changed, password_reset])
def after_new_password(user: User, **kwargs: Any) -> None:
    announce_access_change(user.pk)
