from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from accounts.limits import allow, client_address
from accounts.models import User
from accounts.names import tidy
from accounts.text import clean_address, name_key

MAX_LOGIN_LENGTH = 254
MINUTES = 5
# Wrong passwords in that time. The tight limit is per account and address, so that a stranger elsewhere cannot
# easily lock a player out, nor one forgetful pupil a classroom.
FAILURES = {"account at address": 10, "account": 50, "address": 200}


class NameOrAddressBackend(ModelBackend):
    """Checks every password, for the site and for Django's admin, so the limits on guessing hold for both."""

    def authenticate(
        self, request: HttpRequest | None, username: str | None = None, password: str | None = None, **kwargs: Any
    ) -> User | None:
        name = name_for((username or "")[:MAX_LOGIN_LENGTH])
        account, address = name_key(tidy(name)), client_address(request) if request else ""
        who = {"account at address": (account, address), "account": account, "address": address}

        def within_limits(count: bool) -> list[bool]:
            return [allow("login", (per, who[per]), most, MINUTES * 60, count=count) for per, most in FAILURES.items()]

        if not all(within_limits(count=False)):
            raise ValidationError(f"Too many wrong passwords. Please try again in {MINUTES} minutes.")
        user = super().authenticate(request, name, password)
        if user is None:
            within_limits(count=True)
        return user


def name_for(login: str) -> str:
    """No name has an @ in it, so a login with one is an e-mail address."""
    address = clean_address(login)
    if "@" in address and (user := User.objects.filter(email=address).order_by("pk").first()):
        return user.username
    renamed = User.objects.filter(former_names__key__in=[name_key(login), name_key(tidy(login))]).first()
    return renamed.username if renamed else login
