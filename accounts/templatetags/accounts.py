from django import template
from django.conf import settings
from django.contrib.auth.models import AnonymousUser

from accounts import addresses, merging, random_names
from accounts.models import User

register = template.Library()
register.filter(merging.belongings)


@register.filter
def has_a_random_name(user: User | AnonymousUser) -> bool:
    return isinstance(user, User) and user.is_guest and random_names.is_random(user.username)


@register.filter
def awaits_confirmation(user: User | AnonymousUser) -> bool:
    """Whether the player has an address that they have not confirmed, on a site that could mail them a link."""
    return (
        settings.MAIL_ENABLED and isinstance(user, User) and bool(user.email) and addresses.owner_of(user.email) != user
    )
