"""A ban follows its player into a new account: wholly in the same browser, and for a day at the same address.

The browser carries its latest players' ids in a signed cookie. An address is kept only as a keyed hash, for a day.
`clubs.permissions` says what a linked account may not do.
"""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.core.cache import cache
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone
from django.utils.crypto import salted_hmac
from redis.exceptions import RedisError

from accounts.limits import client_address
from accounts.models import User
from clubs.models import BanLink, Sanction
from clubs.permissions import ADDRESS_HELD
from clubs.scope import all_clubs

PLAYERS_A_BROWSER = 5
JUST_MADE = timedelta(minutes=1)

View = Callable[[HttpRequest], HttpResponseBase]


def remember_players(get_response: View) -> View:
    """Middleware. It notes who uses a browser, and from which address they last pressed a button."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if request.session.accessed and (user_id := request.session.get(SESSION_KEY)):
            _note_in_browser(request, response, user_id)
            if request.method == "POST":
                with suppress(RedisError):
                    cache.set(f"address:{user_id}", _hashed_address(request), ADDRESS_HELD.total_seconds())
        return response

    return middleware


def last_address(user: User) -> str:
    """Hashed. Empty for somebody who has not pressed a button for a day."""
    with suppress(RedisError):
        return cache.get(f"address:{user.pk}", "")
    return ""


def link_to_bans(request: HttpRequest, user: User) -> None:
    """Call it when a player logs in. It links only an account that this request has made."""
    if user.date_joined < timezone.now() - JUST_MADE:
        return
    earlier = _players_in(request)
    linked = BanLink.objects.filter(user__in=earlier, through=BanLink.Through.BROWSER).values("ban")
    same_browser = Q(user__in=earlier) | Q(pk__in=linked)
    same_address = Q(address=_hashed_address(request), created__gt=timezone.now() - ADDRESS_HELD)
    with all_clubs():
        bans = Sanction.objects.filter(Sanction.still_in_force(), kind=Sanction.Kind.BAN, created__lt=user.date_joined)
        links = [BanLink(ban=ban, user=user, through=BanLink.Through.BROWSER) for ban in bans.filter(same_browser)]
        links += [BanLink(ban=ban, user=user, through=BanLink.Through.ADDRESS) for ban in bans.filter(same_address)]
    BanLink.objects.bulk_create(links, ignore_conflicts=True)


def links_to_move(guest: User, user: User) -> QuerySet[BanLink]:
    """The bans that follow a guest's browser, and would follow the guest into this account.

    An account that is older than a ban was not made to get around it: it may be another pupil's, on a shared tablet.
    """
    with all_clubs():
        bans = Sanction.objects.filter(Sanction.still_in_force(), created__lt=user.date_joined)
    links = BanLink.objects.filter(through=BanLink.Through.BROWSER, ban__in=bans)
    return links.filter(user=guest).exclude(ban__in=links.filter(user=user).values("ban"))


def forget_addresses() -> None:
    with all_clubs():
        old = Sanction.objects.filter(created__lt=timezone.now() - ADDRESS_HELD).exclude(address="")
        BanLink.objects.filter(ban__in=old, through=BanLink.Through.ADDRESS).delete()
        old.update(address="")


def _note_in_browser(request: HttpRequest, response: HttpResponseBase, user_id: str) -> None:
    if user_id not in (players := _players_in(request)):
        response.set_signed_cookie(
            _cookie_name(),
            "-".join([*players, user_id][-PLAYERS_A_BROWSER:]),
            max_age=settings.SESSION_COOKIE_AGE,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )


def _players_in(request: HttpRequest) -> list[str]:
    ids = request.get_signed_cookie(_cookie_name(), default="")
    return ids.split("-") if ids else []


def _cookie_name() -> str:
    return f"{settings.SESSION_COOKIE_NAME}_players"


def _hashed_address(request: HttpRequest) -> str:
    return salted_hmac("address", client_address(request), algorithm="sha256").hexdigest()
