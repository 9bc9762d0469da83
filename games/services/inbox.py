"""Telling a player something: in their inbox, and by e-mail if they have asked for that."""

import re
from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.signing import Signer
from django.db.models import Q
from django.dispatch import receiver
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import ngettext_lazy

from accounts.languages import language_of
from accounts.merging import counted, move
from accounts.models import User
from accounts.signals import account_deleted, collect_belongings, collect_data, guest_merged, player_blocked
from accounts.tasks import queue_mail
from clubs.models import Club
from clubs.permissions import can_see
from games.models.inbox import Notice, Param, Subscription, Wording
from games.services import news

KEPT_DAYS = 90
CLUB_PATH = re.compile(r"/c/([^/]+)/")


def notify(
    users: Iterable[User],
    text: Wording | str,
    path: str,
    *,
    actor: User | None = None,
    deadline: datetime | None = None,
    club: Club | None = None,
    **params: Param,
) -> None:
    """Gives each user a notice that leads to `path`. It ends by naming the `club`, unless that is the default one."""
    if club and not club.is_default:
        params["in_club"] = club.name
    words = {"code": text.code} if isinstance(text, Wording) else {"text": text}
    notice = partial(Notice, actor=actor, params=params, path=path, deadline=deadline, **words)
    notices = {user.pk: notice(user=user) for user in users}
    Notice.objects.bulk_create(notices.values())
    for user_id in notices:
        news.tell_user(user_id, "inbox")
    if settings.MAIL_ENABLED:
        addresses = dict(EmailAddress.objects.filter(user__in=notices, verified=True).values_list("user", "email"))
        for subscription in Subscription.objects.filter(user__in=addresses).select_related("user"):
            _mail(notices[subscription.user_id], subscription, addresses[subscription.user_id])


def withdraw(user: User, path: str) -> None:
    """Removes the player's notices of a page that they can no longer open."""
    Notice.objects.filter(user=user, path=path).delete()
    news.tell_user(user.pk, "inbox")


def dead_ends(user: User, notices: Collection[Notice]) -> list[Notice]:
    """The notices that lead into a club which the player can no longer see. They are shown without their link."""
    slugs = {notice: found[1] for notice in notices if (found := CLUB_PATH.match(notice.path))}
    visible = {club.slug for club in Club.objects.filter(slug__in=slugs.values()) if can_see(user, club)}
    return [notice for notice, slug in slugs.items() if slug not in visible]


def unread(user: User) -> int:
    return Notice.objects.filter(user=user, read=False).count()


def mark_read(user: User, **which: Any) -> None:
    notices = Notice.objects.filter(user=user, read=False, **which)
    if notices.exists():  # Most page views then write nothing.
        notices.update(read=True)
        news.tell_user(user.pk, "inbox")


def has_confirmed_address(user: User) -> bool:
    return EmailAddress.objects.filter(user=user, verified=True).exists()


def unsubscribe_signer() -> Signer:
    """Its token is a player's id, and can only turn their mail off."""
    return Signer(salt="unsubscribe", sep=".")


def forget_old_notices() -> None:
    Notice.objects.filter(created_at__lt=timezone.now() - timedelta(days=KEPT_DAYS)).delete()


def _mail(notice: Notice, subscription: Subscription, address: str) -> None:
    site = settings.SITE_URL or subscription.origin
    stop = site + reverse("unsubscribe", args=[unsubscribe_signer().sign(str(subscription.user_id))])
    with timezone.override(ZoneInfo(subscription.time_zone)), language_of(subscription.user):
        subject = " ".join(str(notice).split())
        body = render_to_string("games/inbox/mail.txt", {"notice": notice, "site": site, "stop": stop})
    headers = {"List-Unsubscribe": f"<{stop}>", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click"}
    queue_mail(notice.user, address, subject, body, headers)


@receiver(player_blocked)
def forget_notices_between(user: User, other: User, **kwargs: Any) -> None:
    """They invite to what the block has shut."""
    Notice.objects.filter(Q(user=user, actor=other) | Q(user=other, actor=user)).delete()
    for each in (user, other):
        news.tell_user(each.pk, "inbox")


@receiver(account_deleted)
def forget_inbox(user: User, **kwargs: Any) -> None:
    Notice.objects.filter(Q(user=user) | Q(actor=user)).delete()
    Subscription.objects.filter(user=user).delete()


@receiver(guest_merged)
def merge_inbox(guest: User, user: User, **kwargs: Any) -> None:
    Notice.objects.filter(Q(user=guest, actor=user) | Q(user=user, actor=guest)).delete()
    move(Notice, "user", guest, user)
    move(Notice, "actor", guest, user)


@receiver(collect_belongings)
def count_notices(guest: User, **kwargs: Any) -> list[str]:
    return counted(unread(guest), ngettext_lazy("%d unread notice", "%d unread notices"))


@receiver(collect_data)
def inbox_data(user: User, **kwargs: Any) -> dict[str, Any]:
    notices = Notice.objects.filter(user=user).select_related("actor")
    return {
        "inbox": [{"text": str(notice), "when": notice.created_at, "read": notice.read} for notice in notices],
        "inbox_by_mail": Subscription.objects.filter(user=user).values("time_zone").first(),
    }
