from django import template
from django.template import Context
from django.utils.html import format_html

from games.engine.cards import Card
from games.services.history.sheets import Sheet

register = template.Library()

RANK_NAMES = {"A": "ace", "T": "10", "J": "jack", "Q": "queen", "K": "king"}
SUIT_NAMES = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}


@register.filter
def clock(ms: int) -> str:
    return f"{ms // 60_000}:{ms // 1000 % 60:02}"


@register.filter
def seconds(ms: int) -> str:
    return f"{ms / 1000:.1f}\N{NO-BREAK SPACE}s"


@register.filter
def minus(number: int) -> str:
    return str(number).replace("-", "−")


@register.filter
def name_at(sheet: Sheet, seat: int) -> str:
    return sheet.seats[seat].name


@register.simple_tag
def card_tile(card: Card) -> str:
    name = f"{RANK_NAMES.get(card[0], card[0])} of {SUIT_NAMES[card[1]]}"
    return format_html('<span class="card tile" data-card="{}" role="img" aria-label="{}"></span>', card, name)


@register.simple_tag(takes_context=True)
def moment_url(context: Context, t: int, card: Card) -> str:
    """From a review, to this card at this moment of its round's replay."""
    replay = context["request"].club.url("replay", context["sheet"].key, context["round"].number)
    return f"{replay}?seat={context['seat']}&t={t}&card={card}"
