"""The moderators' pages are in English, and so is what is stored for them, whatever its author reads."""

from contextlib import AbstractContextManager

from django.utils import translation

MODERATORS_LANGUAGE = "en"


def in_moderators_language() -> AbstractContextManager[None]:
    return translation.override(MODERATORS_LANGUAGE)
