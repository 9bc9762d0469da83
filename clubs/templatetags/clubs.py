from datetime import datetime
from typing import Any

from django import template
from django.contrib.auth.models import AnonymousUser
from django.template import Context
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.http import urlencode

from accounts.models import SiteSettings, User
from clubs.evasion import links_to_move
from clubs.members import heir_of, is_ownerless, players_besides_owner
from clubs.models import DEFAULT_NAME, DEFAULT_SLUG, Club, JoinRequest, Membership, Role, Sanction
from clubs.permissions import can_moderate, sees_club_text, sees_typed_text
from clubs.scope import all_clubs
from clubs.time_zones import place_of

register = template.Library()
register.filter(is_ownerless)
register.filter(place_of)
register.filter(sees_typed_text)


@register.simple_tag
def club_url(club: Club, route: str, *args: object) -> str:
    return club.url(route, *args)


@register.simple_tag(takes_context=True)
def current_club(context: Context) -> Club:
    """The club of this page. Site-wide pages get a stand-in for the default club, at no query."""
    return getattr(context.get("request"), "club", None) or Club(slug=DEFAULT_SLUG, name=DEFAULT_NAME)


@register.simple_tag(takes_context=True)
def nav_link(context: Context, url: str, label: str) -> str:
    """A link that is marked when it leads to this very page."""
    if url == context["request"].path:
        return format_html('<a href="{}" aria-current="page">{}</a>', url, label)
    return format_html('<a href="{}">{}</a>', url, label)


@register.simple_tag(takes_context=True)
def club_link(context: Context, club: Club, route: str, label: str, *args: object) -> str:
    return nav_link(context, club_url(club, route, *args), label)


@register.simple_tag(takes_context=True)
def next_here(context: Context) -> str:
    """The query that brings a visitor back to this page after logging in."""
    request = context["request"]
    here = request.GET.get("next") if request.path.startswith("/accounts/") else request.path
    return f"?{urlencode({'next': here})}" if here and here != "/" else ""


@register.simple_tag
def site_notice() -> str:
    return SiteSettings.current().notice


@register.filter
def description_for(club: Club, user: User | AnonymousUser) -> str:
    return club.description if sees_club_text(user, club) else ""


@register.filter
def notice_for(club: Club, user: User | AnonymousUser) -> str:
    return club.notice if club.notice and sees_club_text(user, club) else ""


@register.filter
def local_time(when: datetime, style: str = "") -> str:
    """`site/time.html`, for use inside a translated sentence. `style` is "clock" or "weekday"."""
    return render_to_string("site/time.html", {"when": when, "clock": style == "clock", "weekday": style == "weekday"})


@register.filter
def role_name(role: str) -> str:
    return str(Role(role).label)


@register.filter
def moderates(user: User | AnonymousUser, club: Club) -> bool:
    return can_moderate(user, club)


@register.inclusion_tag("clubs/join_box.html", takes_context=True)
def join_box(context: Context, club: Club) -> dict[str, Any]:
    """What a visitor who is not a member can do about it."""
    request = context["request"]
    registered = request.user.is_authenticated and not request.user.is_guest
    asked = registered and JoinRequest.objects.filter(user=request.user).exists()
    return {"request": request, "user": request.user, "club": club, "registered": registered, "asked": asked}


@register.inclusion_tag("clubs/passing_on.html")
def clubs_to_pass_on(user: User) -> dict[str, Any]:
    """What deleting their account would do to each club that the player owns."""
    with all_clubs():
        rows = Membership.objects.filter(user=user, role=Role.OWNER, club__closed=False).select_related("club")
        clubs = [row.club for row in rows.order_by("club__name")]
        return {"owned": [(club, heir_of(club), players_besides_owner(club).count()) for club in clubs]}


@register.filter
def bans_moving_to(guest: User, user: User) -> list[Sanction]:
    return [link.ban for link in links_to_move(guest, user).select_related("ban__club")]
