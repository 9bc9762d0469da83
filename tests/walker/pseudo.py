"""A made-up language, in which every marked text is in wide letters. Plain letters are then what nobody marked."""

import re
from contextlib import contextmanager
from html.parser import HTMLParser
from string import ascii_letters
from unittest.mock import patch

from django.conf.locale.es import formats as spanish_formats
from django.utils.formats import reset_format_cache
from django.utils.translation.trans_real import DjangoTranslation

DECIMAL_MARK = "\N{ARABIC DECIMAL SEPARATOR}"
WIDE = {ord(letter): ord(letter) + 0xFEE0 for letter in ascii_letters}
TRANSLATED = re.compile(f"[{ascii_letters.translate(WIDE)}{DECIMAL_MARK}]")
NOT_WORDS = re.compile(r"(%\(\w+\)[\d.]*\w|%[sdr%]|\{[^{}]*\}|<[^>]+>|&\w+;)")
READ_ATTRIBUTES = {
    "alt",
    "aria-label",
    "aria-description",
    "aria-valuetext",
    "data-confirm",
    "label",
    "placeholder",
    "title",
}
UNREAD_ELEMENTS = {"code", "kbd", "script", "style", "textarea"}
VOID_ELEMENTS = {"br", "col", "hr", "img", "input", "link", "meta"}


def widened(text):
    pieces = NOT_WORDS.split(text.rpartition("\x04")[2])  # without its context
    return "".join(piece if index % 2 else piece.translate(WIDE) for index, piece in enumerate(pieces))


@contextmanager
def pseudo_language():
    """Stands in for Spanish, for a request that asks for that."""

    def gettext(catalog, text):
        return widened(text) if catalog.language() == "es" else text

    def ngettext(catalog, one, many, count):
        return gettext(catalog, one if count == 1 else many)

    with (
        patch.multiple(DjangoTranslation, gettext=gettext, ngettext=ngettext),
        patch.object(spanish_formats, "DECIMAL_SEPARATOR", DECIMAL_MARK),
    ):
        reset_format_cache()
        try:
            yield
        finally:
            reset_format_cache()


class Page(HTMLParser):
    """Sorts a page into what people read and what machines do. `translate="no"` and `lang` excuse an element."""

    def __init__(self, html):
        super().__init__()
        self.for_people, self.for_machines, self._open = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        values = {name: value or "" for name, value in attributes}
        is_excused = values.get("translate") == "no" or (tag != "html" and "lang" in values)
        is_excused |= tag in UNREAD_ELEMENTS or "time_zone" in values.get("name", "")
        is_description = values.get("name", values.get("property")) in ("description", "og:description", "og:title")
        for name, value in values.items():
            if name in READ_ATTRIBUTES or (name == "content" and is_description):
                self.for_people.append(value)
            else:
                self.for_machines.append((name, value))
        if tag not in VOID_ELEMENTS:
            self._open.append((tag, is_excused))

    def handle_endtag(self, tag):
        while tag in dict(self._open) and self._open.pop()[0] != tag:
            pass

    def handle_data(self, text):
        if not any(is_excused for _, is_excused in self._open):
            self.for_people.append(" ".join(text.split()))
