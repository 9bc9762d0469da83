from collections.abc import Sequence
from typing import Any

from django import template
from django.db.models import Q
from django.template import Context
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from accounts.models import User
from clubs.models import AuditEntry, Club, Sanction
from clubs.permissions import reason_told
from clubs.scope import all_clubs
from moderation import powers
from moderation.acts import SENTENCES
from moderation.models import Report

register = template.Library()
register.filter(reason_told)
register.filter(powers.may_read_words)
register.filter(powers.works_with_typed_text)

SHOWN = 3
LIFTED = {
    "warning": gettext_lazy("Your warning %(where)s was withdrawn."),
    "mute": gettext_lazy("Your mute %(where)s was lifted."),
    "bar": gettext_lazy("Your bar from ranked play %(where)s was lifted."),
    "ban": gettext_lazy("Your ban %(where)s was lifted."),
    "refusal": gettext_lazy("Your name is allowed %(where)s again."),
    "rename": gettext_lazy("Your name reset %(where)s was withdrawn."),
    "removal": gettext_lazy("Your removal from a table %(where)s was withdrawn."),
}


@register.simple_tag(takes_context=True)
def notices_in(context: Context, club: Club) -> dict[str, Any]:
    """The club's and the whole site's news, until it is put away. A ban stays for as long as it lasts."""
    user = context.get("user")
    if not isinstance(user, User):
        return {}
    in_force = Sanction.still_in_force()
    here = Q(club=None) | Q(club__slug=club.slug)
    banned = in_force & Q(kind=Sanction.Kind.BAN)
    news = Q(seen=False) & (in_force | Q(lifted_at__isnull=False))
    with all_clubs():
        sanctions = Sanction.objects.filter(here, banned | news, user=user).select_related("club", "user", "appeal")
        sanctions = sanctions.prefetch_related("user__blocks")
        dealt_with = Report.objects.filter(reporter=user, seen=False, case__closed_at__isnull=False)
        return {"sanctions": list(sanctions.order_by("seen", "-id")[:SHOWN]), "reports": dealt_with.count()}


@register.filter
def local_term(sanction: Sanction) -> str:
    """Its end, which the browser puts into its own zone."""
    if sanction.expires is None:
        return sanction.term
    return format_html(_("until {time}"), time=render_to_string("site/time.html", {"when": sanction.expires}))


@register.filter
def local_headline(sanction: Sanction) -> str:
    return format_html(str(sanction.HEADLINES[sanction.kind]), where=sanction.where, term=local_term(sanction))


@register.filter
def lifted_headline(sanction: Sanction) -> str:
    return LIFTED[sanction.kind] % {"where": sanction.where}


@register.filter
def what_was_done(entry: AuditEntry) -> str:
    """The rest of the sentence that begins with the actor's name."""
    if entry.target is None:
        return entry.action
    target = format_html("<strong><bdi>{}</bdi></strong>", entry.target)
    if entry.code in SENTENCES:
        return format_html(SENTENCES[entry.code], target)
    return format_html("{} about {}" if "case" in entry.params else "{} {}", entry.action, target)


@register.filter
def read_only_for(club: Club, user: User) -> bool:
    return club.closed and not powers.is_administrator(user)


@register.simple_tag
def sanction_grounds() -> Sequence[tuple[str, StrOrPromise]]:
    return Sanction.Ground.choices


@register.filter
def offers_review_to(sanction: Sanction, user: User) -> bool:
    """Whether to show the buttons that lift it or refuse its appeal. To spare a query, it ignores ranks."""
    appeal = getattr(sanction, "appeal", None)
    waiting = appeal is not None and appeal.decided_at is None
    within_reach = powers.is_administrator(user) or not (
        powers.only_administrators_review(sanction) or sanction.user == user
    )
    return (sanction.in_force or waiting) and within_reach
