from typing import Any

from django import template
from django.db.models import Q
from django.template import Context
from django.template.loader import render_to_string
from django.utils.html import format_html

from accounts.models import User
from clubs.models import Club, Sanction
from clubs.scope import all_clubs
from moderation.models import Report

register = template.Library()

SHOWN = 3


@register.simple_tag(takes_context=True)
def notices_in(context: Context, club: Club) -> dict[str, Any]:
    """News stays until it is put away, wherever it is from. A ban stays on its club's pages for as long as it lasts."""
    user = context.get("user")
    if not isinstance(user, User):
        return {}
    in_force = Sanction.still_in_force()
    banned_here = in_force & Q(kind=Sanction.Kind.BAN) & (Q(club=None) | Q(club__slug=club.slug))
    news = Q(seen=False) & (in_force | Q(lifted_at__isnull=False))
    with all_clubs():
        sanctions = Sanction.objects.filter(banned_here | news, user=user).select_related("club", "appeal")
        dealt_with = Report.objects.filter(reporter=user, seen=False, case__closed_at__isnull=False)
        return {"sanctions": list(sanctions.order_by("seen", "-id")[:SHOWN]), "reports": dealt_with.count()}


@register.filter
def local_term(sanction: Sanction) -> str:
    """Its end, which the browser puts into its own zone."""
    if sanction.expires is None:
        return sanction.term
    return format_html("until {}", render_to_string("site/time.html", {"when": sanction.expires}))


@register.filter
def local_headline(sanction: Sanction) -> str:
    return format_html(sanction.HEADLINES[sanction.kind], where=sanction.where, term=local_term(sanction))
