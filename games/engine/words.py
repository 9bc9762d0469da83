"""How code that knows nothing of Django has words. It writes English, unless it is handed a translator."""

from gettext import NullTranslations
from typing import Protocol


class Translator(Protocol):
    def gettext(self, message: str, /) -> str: ...

    def ngettext(self, singular: str, plural: str, count: int, /) -> str: ...


ENGLISH: Translator = NullTranslations()


def gettext_noop(message: str) -> str:
    """Marks a text for the catalogs, and leaves it in English. Whoever shows it translates it."""
    return message
