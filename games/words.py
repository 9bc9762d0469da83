"""Rules and bots in the reader's language. Each function is also a filter in every template."""

from django import template
from django.utils import translation
from django.utils.translation import gettext

from games.bots.levels import LEVELS
from games.bots.profile import GIVEN_NAMES
from games.engine.rules import Rules, describe, name_of
from games.live import head_starts
from games.live.protocol import TableView

register = template.Library()

# A bot's name is stored and sent in English. Each leads to its level's title, and the given name that goes in it.
BOT_NAMES = {level.title % {"name": name}: (level.title, name) for level in LEVELS.values() for name in GIVEN_NAMES}


@register.filter
def rules_name(rules: Rules, fixed_rounds: bool = False) -> str:
    return gettext(name_of(rules, fixed_rounds))


@register.filter
def rules_text(rules: Rules, fixed_rounds: bool = False) -> list[str]:
    return describe(rules, fixed_rounds, translation)


@register.filter
def head_starts_text(view: TableView) -> list[str]:
    piles = [(seat.name if seat.user else bot_name(seat.name), seat.nertz_size) for seat in view.seats]
    return head_starts.describe(piles, view.rules.nertz_size, view.even_out, translation)


@register.filter
def table_rules_text(view: TableView) -> list[str]:
    """The view's own `rules_text`, which is in English for everybody."""
    return [*rules_text(view.rules, view.fixed_rounds), *head_starts_text(view)]


@register.filter
def bot_name(name: str) -> str:
    """Such as "Pip the Panda". A name that is not a bot's is left as it is."""
    if name not in BOT_NAMES:
        return name
    title, given_name = BOT_NAMES[name]
    return gettext(title) % {"name": given_name}
