"""Where django-allauth meets guests, names and a site without mail."""

from typing import Any
from urllib.parse import urljoin, urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib.auth import HASH_SESSION_KEY
from django.db import transaction
from django.forms import BaseForm
from django.http import HttpRequest
from django.urls import reverse

from accounts import tasks
from accounts.limits import client_address
from accounts.models import SiteSettings, User
from accounts.services import clean_name
from accounts.signals import announce_access_change


def guest_of(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) and request.user.is_guest else None


def on_this_site(url: str) -> str:
    """A link in a mail goes to the site's configured address, whatever host the request named."""
    return urljoin(settings.SITE_URL, urlsplit(url).path) if settings.SITE_URL else url


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_password_mismatch": "That name and password do not match.",
        "email_password_mismatch": "That address and password do not match.",
        "email_taken": "Another account has this address.",
        "enter_current_password": "That is not your password.",
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return SiteSettings.current().registration_open

    def clean_username(self, username: str, shallow: bool = False) -> str:
        return clean_name(username, guest_of(self.request))

    def new_user(self, request: HttpRequest) -> User:
        """A guest who signs up stays the same user, and so keeps their matches, clubs and seat."""
        guest = guest_of(request)
        return User.objects.select_for_update().get(pk=guest.pk) if guest else User()

    def save_user(self, request: HttpRequest, user: User, form: BaseForm, commit: bool = True) -> User:
        user.is_guest = False
        return super().save_user(request, user, form, commit)

    def login(self, request: HttpRequest, user: User) -> None:
        guest = guest_of(request)
        if guest == user:
            # Their first password would end the session that their open table stands on.
            request.session[HASH_SESSION_KEY] = user.get_session_auth_hash()
            request.session.save()
        super().login(request, user)
        if guest:
            announce_access_change(guest.pk)

    def get_client_ip(self, request: HttpRequest) -> str:
        return client_address(request)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account_settings")

    def get_reset_password_from_key_url(self, key: str) -> str:
        return on_this_site(super().get_reset_password_from_key_url(key))

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: object) -> str:
        return on_this_site(super().get_email_confirmation_url(request, emailconfirmation))

    def should_send_confirmation_mail(self, request: HttpRequest, email_address: EmailAddress, signup: bool) -> bool:
        return settings.MAIL_ENABLED

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        if settings.MAIL_ENABLED:
            message = self.render_mail(template_prefix, email, context)
            transaction.on_commit(lambda: tasks.send_mail.delay(message.subject, message.body, message.to))
