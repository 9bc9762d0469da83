"""What a name may look like. Whether it is free is for `accounts.services.clean_name` to say."""

import unicodedata

import regex
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts.text import INVISIBLE, LONGEST, name_key, split_list
from accounts.words import check_words

MAX_LENGTH = 24
GUEST_MARK = gettext_noop("(guest)")  # No name can have brackets, so nobody can put it on or take it off.
FORBIDDEN = regex.compile(r"[^\p{L}\p{M}\p{N} \-_.'‘’·・׳״־་]")
# What keyboards give for an apostrophe and a hyphen.
KEYBOARD_PUNCTUATION = str.maketrans("´`′ʼʹ＇ʻ‛‐‑–—", "’’’’’'‘‘----")
# What comes along unseen when a name is copied from a chat or a list of contacts.
PASTED_MARKS = regex.compile("[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202c\u2060\u2066-\u2069\ufeff]")
# Invisible, but part of the spelling: joiners in Persian and the Indic scripts, and a choice of a letter's shape.
SPELLING_MARKS = regex.compile(
    r"(?<=[\u0600-\u0dff\p{Myanmar}\p{Khmer}])[\u200c\u200d]|(?<=[\p{Han}\p{Mongolian}])\p{Variation_Selector}"
)


def _keys(names: str) -> frozenset[str]:
    return frozenset(map(name_key, split_list(names)))


# A name with one of these among its words would pass for the site's staff or for a bot.
TITLES = _keys("admin, administrator, moderator, mod, staff, official, bot")
TITLES |= _keys("administrador, administradora, moderador, moderadora")
RESERVED = TITLES | _keys("nertz, nertz team, system, support, root, guest, anonymous, you, nobody")
RESERVED |= _keys("equipo nertz, oficial, sistema, soporte, invitado, invitada, anónimo, nadie")
DELETED_NAMES = (name_key("deleted player"), name_key("jugador eliminado"))
SHORT_WORD = 4  # letters


def tidy(name: str) -> str:
    """A name as it is stored: wide and ornate letters become plain ones."""
    name = PASTED_MARKS.sub("", name[:LONGEST]).translate(KEYBOARD_PUNCTUATION)
    # Unicode's compatibility form would take apart the Thai and Lao vowel "am", and Korean letters that stand alone.
    name = regex.sub("[^ำຳㄱ-ㅣ]+", lambda run: unicodedata.normalize("NFKC", run[0]), name)
    return " ".join(name.translate(KEYBOARD_PUNCTUATION).split())


def check_spelling(name: str) -> None:
    if len(name) > MAX_LENGTH:
        raise ValidationError(_("A name can have at most %(most)d characters."), "long_name", {"most": MAX_LENGTH})
    shown = SPELLING_MARKS.sub("", name)
    if forbidden := regex.search(rf"(?={FORBIDDEN.pattern})(?!{INVISIBLE.pattern})\X", shown):
        message = _("A name can’t contain “%(character)s”. Use letters, digits, spaces and - _ . '")
        raise ValidationError(message, "bad_character", {"character": forbidden[0]})
    if INVISIBLE.search(shown):
        raise ValidationError(_("A name can’t contain invisible or control characters."))
    if not any(character.isalpha() for character in name) or not name_key(name):
        raise ValidationError(_("A name needs at least one letter."))
    # A Burmese or Tibetan syllable has up to six marks of its own script.
    if regex.search(r"\p{Inherited}{4}|\p{M}{7}", name):
        raise ValidationError(_("That name has too many accents on one letter."))


def check_wording(name: str) -> None:
    """What players may not call themselves, though an administrator may."""
    spaced = regex.sub("(?<=[a-z])(?=[A-Z])", " ", name)
    words = regex.findall(r"[\p{L}\p{M}]+", spaced)
    words_with_digits = regex.findall(r"[\p{L}\p{M}\p{N}]+", name)
    if (
        _passes_for(name, RESERVED, name)
        or any(_passes_for(word, TITLES, name) for word in words + words_with_digits)
        or name_key(name).startswith(DELETED_NAMES)
    ):
        raise ValidationError(_("That name is reserved. Please choose another."))
    check_words(name)
    for word in words:
        scripts = {unicodedata.name(letter, "").partition(" ")[0] for letter in word}
        if len(scripts & {"LATIN", "GREEK", "CYRILLIC", "ARMENIAN", "CHEROKEE"}) > 1:
            message = _("“%(word)s” mixes alphabets that look alike. Please write each word in one alphabet.")
            raise ValidationError(message, "mixed_alphabets", {"word": word})


def _passes_for(word: str, reserved: frozenset[str], name: str) -> bool:
    """Whether this word of a name is a reserved one, perhaps disguised.

    A short word is easily another: "Bột" is flour, "Вот" is "here", and "Bo T." is somebody's name. But "ВОТ" in
    capitals cannot be told from the Latin, unless the rest of the name shows its alphabet.
    """
    key = name_key(word)
    if key not in reserved:
        return False
    has_accents = regex.search(r"\p{M}|[đłøħ]", unicodedata.normalize("NFD", word.lower()))
    has_initial = regex.fullmatch(r"\p{Lu}\p{Ll}+ \p{Lu}\.?", word)
    alphabet_shows = not word.isupper() or (name_key(name) != key and not regex.search(r"\p{Latin}", name))
    in_other_alphabet = alphabet_shows and not regex.search(r"[\p{Latin}\d]", word)
    return len(key) > SHORT_WORD or not (has_accents or has_initial or in_other_alphabet)


def without_mark(shown: str) -> str:
    """The name itself, from the way it is shown."""
    return regex.sub(r"(?i)\L<marks>", "", shown, marks={GUEST_MARK, _(GUEST_MARK)}).strip()
