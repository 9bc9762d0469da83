"""Gives each person's text its own direction, on every page.

The loader passes each variable in a page's text through `isolate`, and `blocktranslate` does so with its own. So a name
in Hebrew or Arabic keeps its punctuation at its end, and does not drag a neighboring score or name along. Text that
mixes directions could also be one of the site's sentences with a name in it, so an element that holds what somebody
wrote still says `dir="auto"`.
"""

from typing import Any

import regex
from django import template
from django.template.base import Parser, Token, TokenType
from django.template.loaders import filesystem
from django.templatetags import i18n
from django.utils.safestring import SafeData

from accounts.models import User
from accounts.text import isolated
from clubs.models import Club

register = template.Library()

LEFT_TO_RIGHT = regex.compile(r"\p{Bidi_Class=L}")
VARIABLE_IN_TEXT = regex.compile(
    r"""
    (?: <(textarea|script|bdi)\b .*? </\1> | \{%\ blocktranslate .*? \{%\ endblocktranslate | \{%.*?%\}
      | <[a-z] [^<>]*? dir="auto" [^<>]* > \s* \{\{.*?\}\}
      | <[a-z] (?: \{%.*?%\} | \{\{.*?\}\} | [^>] )*+ >
    ) (*SKIP)(*FAIL)
    | \{\{ \s* (?P<variable>.+?) \s* \}\}
    """,
    regex.VERBOSE | regex.DOTALL,
)


class Loader(filesystem.Loader):
    def get_contents(self, origin: template.Origin) -> str:
        source = super().get_contents(origin)
        return VARIABLE_IN_TEXT.sub(r"{{ \g<variable>|isolate }}", source) if origin.name.endswith(".html") else source


@register.tag
def blocktranslate(parser: Parser, token: Token) -> template.Node:
    """Django's tag, with each variable isolated. A filter cannot be written inside its sentence."""
    node = i18n.do_block_translate(parser, token)
    names = {part.contents for part in node.singular + node.plural if part.token_type == TokenType.VAR}
    for name in names - {node.countervar}:
        source = node.extra_context[name].token if name in node.extra_context else name
        node.extra_context[name] = parser.compile_filter(f"{source}|isolate")
    return node


@register.filter
def isolate(value: Any) -> Any:
    """Isolates a player, a club or a text that runs from right to left. Leaves anything else as it is."""
    if isinstance(value, User):
        return isolated(value.shown_name)
    if isinstance(value, Club):
        return isolated(str(value))
    if isinstance(value, str) and not (value.isascii() or isinstance(value, SafeData) or LEFT_TO_RIGHT.search(value)):
        return isolated(value)
    return value
