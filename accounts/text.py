"""How typed text is stored and compared.

Stored text is in Unicode's composed form, without the invisible characters that mean nothing where they stand.
It is compared by `fold`, which forgives what keyboards differ in, or by `name_key`, which also forgives what the eye
confuses. `accounts.search` finds it in the database.
"""

import unicodedata
from contextlib import suppress
from functools import lru_cache

import idna
import regex

# More than any field takes. The rest is never read, because normalizing a flood of accents takes quadratic time.
LONGEST = 6000

INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cs}\ufff9-\ufffc\U0001d159]")
SPACE = regex.compile(r"[\s\u2800]")  # the second is the Braille pattern with no dots
MEANINGFUL_OR_INVISIBLE = regex.compile(
    rf"""
    ( \U0001f3f4 [\U000e0030-\U000e007a]{{3,7}} \U000e007f            # a flag such as Scotland's
    | [\p{{Thai}}\p{{Lao}}\p{{Khmer}}\p{{Myanmar}}] \u200b            # the end of a word, where no space marks it
    | (?!{INVISIBLE.pattern}) \S \p{{Variation_Selector}}? [\u200c\u200d]?  # emoji, Persian and Indic spelling
    ) | {INVISIBLE.pattern}
    """,
    regex.VERBOSE,
)
RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")

# Each of these is the inside of a character class, in the notation that Python and PostgreSQL share.
ACCENTS = (
    r"\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670"  # with Hebrew and Arabic vowels
)
SKIN_TONES = r"\U0001f3fb-\U0001f3ff"
PUNCTUATION = (
    r"\u0009-\u002f\u003a-\u0040\u005b-\u0060\u007b-\u007e\u00a0\u00a1\u00ab\u00ad\u00b4\u00b7\u00bb\u00bf"
    r"\u02b9-\u02bf\u05be\u05f3\u05f4\u060c\u2000-\u206f\u3000-\u3002\u30fb\uff01\uff07\uff0c\uff1f"
)
VARIANT_MARKS = r"\u180b-\u180f\u3099\u309a\ufe00-\ufe0f\uff9e\uff9f\U000e0100-\U000e01ef"
IGNORED = regex.compile(f"[{ACCENTS}{SKIN_TONES}{PUNCTUATION}{VARIANT_MARKS}]")

# Letters that a keyboard without them types as two.
LIGATURES = {"ß": "ss", "ẞ": "ss", "æ": "ae", "Æ": "ae", "œ": "oe", "Œ": "oe", "þ": "th", "Þ": "th"}
LIGATURES |= {letter: unicodedata.normalize("NFKC", letter) for letter in "ĳĲﬁﬂำຳ"}
# Letters that stand for each other, though Unicode does not say so: Latin, Persian and Arabic, then katakana.
SAME_LETTERS = str.maketrans("ıðəیىکة", "ideييكه") | {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
# Small letters that pass for a Latin one, themselves or as capitals: Cyrillic, Greek, Armenian, then odd Latin.
LOOK_ALIKES = str.maketrans(
    "авсԁеһніјкӏморԛѕтуүхѵԝ" + "αβεζηικμνορτυχω" + "օոսհց" + "ıłøđħɑɡɩᴀʙᴄᴅᴇɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ",
    "abcdehhijklmopqstyyxvw" + "abezhikmnoptyxw" + "onuhg" + "ilodhagiabcdeghijklmnoprstuvwyz",
)


def clean_line(text: str) -> str:
    """One line as it is stored. It is empty if there is nothing to see."""
    shown = MEANINGFUL_OR_INVISIBLE.sub(r"\1", SPACE.sub(" ", text[:LONGEST]))
    line = unicodedata.normalize("NFC", " ".join(shown.split()))
    return line if regex.search(r"[^\p{M}\p{Cf} ]", line) else ""


def clean_paragraphs(text: str) -> str:
    """Several lines as they are stored, with at most one empty line in a row."""
    return regex.sub(r"\n{3,}", "\n\n", "\n".join(map(clean_line, text[:LONGEST].splitlines()))).strip()


def isolated(text: str) -> str:
    """Somebody's text for a place inside a sentence, where it keeps its own direction as if in a <bdi>."""
    return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}" if RIGHT_TO_LEFT.search(text) else text


def split_list(text: str) -> list[str]:
    """The items of a typed or pasted list, each once, whichever script's commas are between them."""
    items = map(clean_line, regex.split(r"[,;|\t\n\r\v\u2028，；、､،؛]", text))
    return list(dict.fromkeys(filter(None, items)))


def clean_address(text: str) -> str:
    """An e-mail address as it is stored: in lower case, with its domain in ASCII. It may still be no valid address."""
    lowered = unicodedata.normalize("NFKC", INVISIBLE.sub("", text[:LONGEST])).strip().lower()
    address = unicodedata.normalize("NFC", lowered)
    if pasted := regex.fullmatch(r"(?:[^<>]*+<)?(?:mailto:)?([^<>\s:@]++@[^<>\s]++)>?[.,;]*", address):
        address = pasted[1].rstrip(".,;")
    mailbox, at, domain = address.rpartition("@")
    if at:
        with suppress(UnicodeError):
            domain = idna.encode(domain, uts46=True).decode()
    return mailbox + at + domain


def readable_address(address: str) -> str:
    """A stored address as its owner writes it."""
    mailbox, at, domain = address.rpartition("@")
    with suppress(UnicodeError):
        domain = idna.decode(domain)
    return mailbox + at + domain


def fold(text: str) -> str:
    """The same for any two ways to type a text: without case, accents, width, spaces or punctuation."""
    return "".join(map(fold_character, clean_line(text).translate(str.maketrans(LIGATURES))))


@lru_cache(maxsize=4096)
def fold_character(character: str) -> str:
    """The one character that this one counts as, or none."""
    if IGNORED.match(character):
        return ""
    bare = IGNORED.sub("", unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold()))
    bare = unicodedata.normalize("NFC", bare)
    if len(bare) != 1:
        return character
    if stroked := regex.match(r"LATIN SMALL LETTER (\w) WITH", unicodedata.name(bare, "")):
        return stroked[1].lower()
    return str(unicodedata.decimal(bare)) if bare.isdecimal() else bare.translate(SAME_LETTERS)


def name_key(name: str) -> str:
    """The same for any two names that could be mistaken for each other. Keys are stored, so this must not change."""
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name).casefold())
    letters = regex.sub(r"[^\p{L}\p{M}\p{N}]|[\u0300-\u036f]", "", INVISIBLE.sub("", decomposed))
    return letters.translate(LOOK_ALIKES).translate(str.maketrans("01i", "oll")).replace("rn", "m").replace("vv", "w")
