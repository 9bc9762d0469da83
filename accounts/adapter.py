"""Where django-allauth meets guests, names and a site without mail."""

from typing import Any
from urllib.parse import urljoin, urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from allauth.account.utils import get_login_redirect_url
from allauth.core.exceptions import ImmediateHttpResponse
from django.conf import settings
from django.contrib.auth import HASH_SESSION_KEY
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts import merging
from accounts.languages import language_of
from accounts.limits import client_address
from accounts.models import SiteSettings, User
from accounts.services import announce_names, claiming_a_name, clean_name
from accounts.signals import announce_access_change
from accounts.tasks import queue_mail


def guest_of(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) and request.user.is_guest else None


def on_this_site(url: str) -> str:
    """A link in a mail goes to the site's configured address, whatever host the request named."""
    return urljoin(settings.SITE_URL, urlsplit(url).path) if settings.SITE_URL else url


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_password_mismatch": _("That name and password don’t match."),
        "email_password_mismatch": _("That email and password don’t match."),
        "enter_current_password": _("That isn’t your password."),
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return SiteSettings.current().registration_open

    def clean_username(self, username: str, shallow: bool = False) -> str:
        return clean_name(username, guest_of(self.request))

    def new_user(self, request: HttpRequest) -> User:
        """A guest who signs up stays the same user, and so keeps their matches, clubs and seat."""
        guest = guest_of(request)
        return User.objects.get(pk=guest.pk) if guest else User()

    def save_user(self, request: HttpRequest, user: User, form: BaseForm, commit: bool = True) -> User:
        # Hashing the password is slow, so it comes before the transaction.
        super().save_user(request, user, form, commit=False)
        with claiming_a_name():
            if user.pk:
                if not User.objects.filter(pk=user.pk, is_guest=True).update(is_guest=False):
                    # A double click: the other request has done it all.
                    raise ImmediateHttpResponse(HttpResponseRedirect(get_login_redirect_url(request)))
                # Their first password would end the session that their open table stands on.
                request.session[HASH_SESSION_KEY] = user.get_session_auth_hash()
                request.session.save()
            user.is_guest = False
            user.save()
            announce_names(user.name_key)
        return user

    def login(self, request: HttpRequest, user: User) -> None:
        """A guest's session ends here. The account is asked whose games they are, at each log-in until it answers."""
        guest = guest_of(request) or merging.former_guest(request.session)
        super().login(request, user)
        if guest == user:  # who has just signed up
            announce_access_change(user.pk)
        elif guest and merging.belongings(guest):
            merging.offer(guest, user)
            announce_access_change(guest.pk)
        elif guest:
            merging.leave_behind(guest)
        if offered := merging.guest_offered_to(user, preferring=guest):
            request.session[merging.FORMER_GUEST] = offered.pk

    def post_login(self, request: HttpRequest, user: User, **options: Any) -> HttpResponse:
        response = super().post_login(request, user, **options)
        if merging.FORMER_GUEST in request.session:
            response["Location"] = reverse("account_guest", query={"next": response["Location"]})
        return response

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
            with language_of(context["user"]):
                message = self.render_mail(template_prefix, email, context)
            queue_mail(context["user"], email, message.subject, message.body)
