"""Whose an e-mail address is. Anybody can type any address, so only a confirmed one gives or denies anything."""

from allauth.account.models import EmailAddress
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils.translation import gettext as _

from accounts.models import User


def owner_of(address: str) -> User | None:
    return User.objects.filter(emailaddress__email=address, emailaddress__verified=True).first()


def accounts_with(address: str) -> QuerySet[User]:
    """All that gave this address: its owner first, then the others by their last log-in."""
    confirmed = Exists(EmailAddress.objects.filter(user=OuterRef("pk"), verified=True))
    return User.objects.filter(email=address).order_by(confirmed.desc(), F("last_login").desc(nulls_last=True), "pk")


def address_taken() -> ValidationError:
    return ValidationError(_("Another account has this email address."), code="address_taken")


def check_free(address: str, user: User | None = None) -> None:
    if address and owner_of(address) not in (None, user):
        raise address_taken()


def confirm(address: EmailAddress) -> None:
    """The caller has seen both the mailed link and that the account is the visitor's."""
    try:
        with transaction.atomic():
            EmailAddress.objects.filter(pk=address.pk).update(verified=True)
    except IntegrityError:
        raise address_taken() from None
