"""Friend requests as a page makes them: `accounts.friends`, with sanctions checked and the other player told."""

from collections.abc import Collection
from enum import StrEnum, auto

from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext_noop

from accounts import friends
from accounts.friends import Outcome
from accounts.models import User
from clubs.models import DEFAULT_SLUG, Club, Sanction
from clubs.permissions import why_sanctioned
from games.models.inbox import Notice, Wording
from games.services import inbox, news

SILENCING = (Sanction.Kind.BAN, Sanction.Kind.MUTE)

ASKED = Wording("friend_request", gettext_noop("{actor} sent you a friend request"))
ACCEPTED = Wording("friend_request_accepted", gettext_noop("You and {actor} are now friends"))


class Relation(StrEnum):
    """What another player is to the viewer."""

    STRANGER = auto()
    ASKED = auto()  # by the viewer
    ASKING = auto()
    FRIEND = auto()
    BLOCKED = auto()  # by the viewer; one who blocks the viewer looks like a stranger


def relations(viewer: User, others: Collection[User]) -> dict[User, Relation]:
    """In four queries, however many."""
    ids = {
        Relation.BLOCKED: viewer.blocks.filter(blocked__in=others).values_list("blocked", flat=True),
        Relation.FRIEND: friends.friend_ids(viewer).filter(friend__in=others),
        Relation.ASKING: friends.requests_to(viewer).filter(sender__in=others).values_list("sender", flat=True),
        Relation.ASKED: friends.requests_from(viewer).filter(receiver__in=others).values_list("receiver", flat=True),
    }
    found = {relation: set(user_ids) for relation, user_ids in ids.items()}
    return {other: next((one for one in found if other.pk in found[one]), Relation.STRANGER) for other in others}


def ask(actor: User, other: User, club: Club, pin: str = "") -> None:
    """`club` is that of the page. A ban or a mute there stops it, and so does one in the club that everybody is in."""
    if reason := why_sanctioned(actor, club, *SILENCING) or why_sanctioned(actor, _default_club(), *SILENCING):
        raise ValidationError(reason, code="cannot_ask")
    _announce(friends.ask(actor, other, pin), actor, other)


def accept(actor: User, sender: User, pin: str = "") -> None:
    if reason := why_sanctioned(actor, None, Sanction.Kind.BAN):
        raise ValidationError(reason, code="cannot_accept")
    _announce(friends.accept(actor, sender, pin), actor, sender)


@transaction.atomic
def decline(actor: User, sender: User) -> None:
    friends.decline(actor, sender)
    _withdraw_notice(sender, actor)
    refresh_pages(actor)


@transaction.atomic
def cancel(actor: User, other: User) -> None:
    friends.cancel(actor, other)
    _withdraw_notice(actor, other)
    refresh_pages(actor, other)


def remove(actor: User, other: User) -> None:
    """The other player gets no notice."""
    friends.remove(actor, other)
    refresh_pages(actor, other)


def cancel_requests_if_banned(user: User) -> None:
    """From the default club or the whole site. A ban from another club leaves them, as it leaves friendships."""
    if why_sanctioned(user, _default_club(), Sanction.Kind.BAN):
        for request in friends.requests_from(user).select_related("receiver"):
            cancel(user, request.receiver)


def refresh_pages(*users: User) -> None:
    for user in users:
        news.tell_user(user.pk, "friends")


def _default_club() -> Club:
    """Enough of it for asking about sanctions, which go by the slug."""
    return Club(slug=DEFAULT_SLUG)


def _announce(outcome: Outcome, actor: User, other: User) -> None:
    if outcome is Outcome.ASKED:
        inbox.notify([other], ASKED, reverse("friends"), actor=actor)
    elif outcome is Outcome.BEFRIENDED:
        _withdraw_notice(other, actor)
        inbox.notify([other], ACCEPTED, reverse("friends"), actor=actor)
    refresh_pages(actor, other)


def _withdraw_notice(sender: User, receiver: User) -> None:
    if Notice.objects.filter(user=receiver, actor=sender, code=ASKED.code).delete()[0]:
        news.tell_user(receiver.pk, "inbox")
