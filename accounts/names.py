"""What a name may look like. Whether it is free is for `accounts.services.clean_name` to say."""

import re
import secrets
import unicodedata

from django.core.exceptions import ValidationError

from accounts.letters import is_invisible, is_letter, name_key
from accounts.words import has_bad_word

MAX_LENGTH = 24
PUNCTUATION = " -_.'’·・"
# Persian and the Indic scripts need these two between letters.
JOINERS = re.compile("(?<=[\u0600-\u0dff])[\u200c\u200d](?=[\u0600-\u0dff])")

# A name with one of these among its words would pass for the site's staff or for a bot.
TITLES = frozenset(map(name_key, ["admin", "administrator", "moderator", "mod", "staff", "official", "bot"]))
RESERVED = TITLES | frozenset(
    map(name_key, ["nertz", "nertz team", "system", "support", "root", "guest", "anonymous", "you", "nobody"])
)

ADJECTIVES = """
    Amber Bold Brave Breezy Bright Calm Cheery Clever Cosmic Daring Eager Fleet Gentle Golden Happy Jolly Keen Lively
    Lucky Merry Mighty Nimble Plucky Quick Rapid Silver Snappy Speedy Sunny Swift Witty Zippy
""".split()  # noqa: SIM905
ANIMALS = """
    Badger Bison Crane Dolphin Falcon Ferret Finch Fox Gecko Hare Hedgehog Heron Ibis Koala Lemur Llama Lynx Magpie
    Marmot Moose Newt Otter Owl Panda Penguin Puffin Quokka Robin Seal Tiger Walrus Wombat
""".split()  # noqa: SIM905


def tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).split())


def check_spelling(name: str) -> None:
    if len(name) > MAX_LENGTH:
        raise ValidationError(f"A name can have at most {MAX_LENGTH} characters.")
    for character in JOINERS.sub("", name):
        if is_invisible(character):
            raise ValidationError("A name cannot contain invisible or control characters.")
        if not is_letter(character) and character not in PUNCTUATION:
            raise ValidationError(f"A name cannot contain “{character}”. Use letters, digits, spaces and - _ . '")
    if not any(character.isalpha() for character in name) or not name_key(name):
        raise ValidationError("A name needs at least one letter.")
    if "MMMM" in "".join(unicodedata.category(character)[0] for character in name):
        raise ValidationError("That name has too many accents on one letter.")


def check_wording(name: str) -> None:
    """What players may not call themselves, though an administrator may."""
    key = name_key(name)
    words = re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name))
    if key in RESERVED or key.startswith(name_key("deleted player")) or TITLES.intersection(map(name_key, words)):
        raise ValidationError("That name is reserved. Please choose another.")
    if has_bad_word(name):
        raise ValidationError("That name has a word that is not welcome here. Please choose another.")
    for word in words:
        scripts = {unicodedata.name(letter, "").partition(" ")[0] for letter in word}
        if len(scripts & {"LATIN", "GREEK", "CYRILLIC", "ARMENIAN", "CHEROKEE"}) > 1:
            raise ValidationError(f"“{word}” mixes alphabets that look alike. Please write each word in one alphabet.")


def random_name() -> str:
    return f"{secrets.choice(ADJECTIVES)} {secrets.choice(ANIMALS)}"
