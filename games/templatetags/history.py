from django import template
from django.template import Context
from django.template.defaultfilters import floatformat
from django.utils.html import format_html
from django.utils.translation import gettext, gettext_lazy, pgettext_lazy

from games.engine.cards import Card
from games.services.history.matches import seat_name
from games.services.history.sheets import Sheet

register = template.Library()

RANK_NAMES = {
    "A": gettext_lazy("ace"),
    "T": "10",
    "J": gettext_lazy("jack"),
    "Q": gettext_lazy("queen"),
    "K": gettext_lazy("king"),
}
SUIT_NAMES = {
    "S": gettext_lazy("spades"),
    "H": gettext_lazy("hearts"),
    "D": gettext_lazy("diamonds"),
    "C": pgettext_lazy("suit", "clubs"),
}

register.filter(seat_name)


@register.filter
def clock(ms: int) -> str:
    return f"{ms // 60_000}:{ms // 1000 % 60:02}"


@register.filter
def seconds(ms: float) -> str:
    return f"{floatformat(ms / 1000, 1)}\N{NO-BREAK SPACE}s"


@register.filter
def minus(number: int | str) -> str:
    return str(number).replace("-", "−")


@register.filter
def name_at(sheet: Sheet, seat: int) -> str:
    return sheet.seats[seat].name


@register.simple_tag
def card_tile(card: Card) -> str:
    name = gettext("%(rank)s of %(suit)s") % {"rank": RANK_NAMES.get(card[0], card[0]), "suit": SUIT_NAMES[card[1]]}
    return format_html('<span class="card tile" data-card="{}" role="img" aria-label="{}"></span>', card, name)


@register.simple_tag(takes_context=True)
def moment_url(context: Context, t: int, card: Card) -> str:
    """From a review, to this card at this moment of its round's replay."""
    replay = context["request"].club.url("replay", context["sheet"].key, context["round"].number)
    return f"{replay}?seat={context['seat']}&{moment_query(t, card)}"


@register.simple_tag
def moment_query(t: int, card: Card) -> str:
    return f"t={t}&card={card}"
