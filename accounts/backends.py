from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.addresses import accounts_with
from accounts.limits import allow, client_address
from accounts.models import User
from accounts.names import tidy
from accounts.text import clean_address, name_key

MAX_LOGIN_LENGTH = 254
ACCOUNTS_TRIED = 3  # of those that share an address, since each try hashes the password
MINUTES = 5
# Wrong passwords in that time. The tight limit is per account and address, so that a stranger elsewhere cannot
# easily lock a player out, nor one forgetful pupil a classroom.
FAILURES = {"account at address": 10, "account": 50, "address": 200}


class NameOrAddressBackend(ModelBackend):
    """Checks every password, for the site and for Django's admin, so the limits on guessing hold for both."""

    def authenticate(
        self, request: HttpRequest | None, username: str | None = None, password: str | None = None, **kwargs: Any
    ) -> User | None:
        names = names_for((username or "")[:MAX_LOGIN_LENGTH])
        address = client_address(request) if request else ""
        counters: list[tuple[str, object]] = [("address", address)]
        for account in {name_key(tidy(name)) for name in names}:
            counters += [("account at address", (account, address)), ("account", account)]

        def within_limits(count: bool) -> list[bool]:
            return [allow("login", (per, who), FAILURES[per], MINUTES * 60, count=count) for per, who in counters]

        if not all(within_limits(count=False)):
            raise ValidationError(
                _("Too many wrong passwords. Please try again in %(minutes)d minutes."),
                "too_many_passwords",
                {"minutes": MINUTES},
            )
        for name in names:
            if user := super().authenticate(request, name, password):
                return user
        within_limits(count=True)
        return None


def names_for(login: str) -> list[str]:
    """The names that a login may stand for. No name has an @ in it, so a login with one is an e-mail address."""
    address = clean_address(login)
    if "@" in address and (users := accounts_with(address)[:ACCOUNTS_TRIED]):
        return [user.username for user in users]
    keys = [name_key(login), name_key(tidy(login))]
    renamed = User.objects.filter(former_names__key__in=keys, former_names__as_guest=False).first()
    return [renamed.username if renamed else login]
