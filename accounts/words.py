"""Finds unwelcome words in names and chat.

Only whole words match, so Scunthorpe and "por no" are left alone. A `*` at either end of a listed word stands for any
further letters.
"""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, product

import regex
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.text import ACCENTS, LOOK_ALIKES, SKIN_TONES, clean_line, fold_character, split_list

WORDS = """
    *fuck* fck fcking fckn fcuk fuk fukin fuking fukking phuck motherfuk* stfu gtfo shit* *bitch* biatch cunt* ass asses
    arse *asshole* *arsehole* bastard bollocks cocksuck* pussy pussies piss pissed pissing twat* wank wanker wanking
    whore* slut slutty penis vagina tits titties dildo blowjob handjob jizz cumshot douchebag porn porno pornhub sex
    sexy nudes rape raped raping rapist *nigger* nigga faggot* fag tranny retard retarded kike spic paki nazi hitler
    kys niggaz fukk fuq shyt jerkoff
""".split()  # noqa: SIM905
COMPOUNDS = [
    *product(["bull", "dip", "dog", "horse", "bat", "ape", "chicken", "dumb", "holy", "oh", "eat", "gob"], ["shit*"]),
    *product(["pieceof", "fullof", "you"], ["shit"]),
    *product(["dumb", "jack", "fat", "smart", "lard", "kiss", "kissmy"], ["ass", "arse"]),
    *product(
        ["ass", "arse", "dick", "cock", "slut"], ["face", "head", "hat", "wipe", "wad", "bag", "licker", "sucker"]
    ),
]
PHRASES = ["kill yourself", "kill urself", "piss off", "sh it", "fu ck*", "f uck*", "fuc k", "bi tch*"]
# Without accents, so that both spellings match. But "cono" is a cone. Words with an everyday meaning are left out.
SPANISH = split_list(
    "puta, puto, putita, putito, hijoputa, hijodeputa, hijueputa, hdp, ptm, ctm, *mierda*, joder, jodete, jodido, "
    "jodida, coño, cabron, cabrona, cabrones, pendej*, gilipoll*, chinga, chingar, chingada, chingado, chingate, "
    "verga, culo, culero, culera, culiao, malparid*, mamaguevo, mamahuevo, concha de tu madre, concha tu madre, "
    "conchetumadre, follar, pene, tetas, zorra, violador, maricon*, marica, joto, bollera, sudaca, negrata, "
    "subnormal, retrasado mental, retrasada mental, matate, suicidate"
)
BUILT_IN = [*WORDS, *map("".join, COMPOUNDS), *PHRASES, *SPANISH]
# Words and names, in several languages, that a listed word would match.
INNOCENT = split_list(
    "shita*, shiitake, shiti, shitij, shito*, shitsu*, shittu, shitzu, shiite, sh it's, sh it'll, snigger*, "
    "assess, a5s, râpe*, rapé, en retard, de retard, du retard, fág, kyss, šit*, špic"
)
# These begin as an innocent word does.
NEVER_INNOCENT = ["shitass*", "shitarse*", "shitsuck*", "shitout*", "shitonyou*", "shitonme"]
# A star before or after a word mostly marks a correction ("*its", "por*"). In these it is a mask, written here as #.
MASKED_AT_AN_END = """
    *#uck* ##ck #unt #itch #itches #sshole #igger #aggot *fuc# shi# bullshi# holyshi#
    bitc# cun# whor# asshol# nigge# faggo#
""".split()  # noqa: SIM905
MAX_LENGTH = 40  # of a club's word

STAND_INS = {"a": "4@", "e": "3", "i": "1!", "l": "1", "o": "0", "s": "5$", "t": "7", "u": "v@"}
MASK = "*"  # typed in place of a letter
SEAM = "\0"  # where one word runs into the next
GAP = rf"[ ._\-{SEAM}]"
# In these scripts words have no spaces between them, or take endings, so a listed word matches anywhere.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
SEAMS = regex.compile(rf"(?<=\p{{Ll}})(?=\p{{Lu}})|(?<=\p{{Cased}})(?={UNSPACED})|(?<={UNSPACED})(?=\p{{Cased}})")
LETTER = r"[\p{L}\p{M}]"
CHARACTER = regex.compile(rf".[{ACCENTS}{SKIN_TONES}\p{{Variation_Selector}}\u200b-\u200d]*")
# Stars that hide nothing (*emphasis*, and a correction*), and the random id in a link.
NOT_DISGUISE = regex.compile(
    r"(?<![\w*])\*+(\w[^*]*)\*+(?![\w*])|(?<=\w)[*#](?![\w*#])|(?<=/)(?=[a-z]*\d)[a-z\d]{12}\b"
)


class Reading:
    """A text with each character made plain, which remembers how each was typed."""

    def __init__(self, text: str) -> None:
        line = SEAMS.sub(SEAM, clean_line(unicodedata.normalize("NFKC", text)))
        self.typed: list[str] = CHARACTER.findall(line)
        self.plain = "".join(_plain(character[0]) for character in self.typed)

    def as_typed(self, start: int, end: int) -> str:
        return "".join(self.typed[start:end]).replace(SEAM, "")

    def places_of(self, word: str, disguised: bool = True) -> Iterator[tuple[int, int]]:
        for match in _pattern(word, disguised).finditer(self.plain):
            if _is_meant(word, self.as_typed(*match.span())):
                yield match.span()

    def unexcused(self, words: list[str], excuses: list[str], disguised: bool = True) -> list[tuple[int, int]]:
        """The places of these words, but for those that lie within one of the excuses."""
        found = [place for word in words for place in self.places_of(word, disguised)]
        excused = [place for word in excuses if found for place in self.places_of(word, disguised=False)]
        return [(start, end) for start, end in found if not any(a <= start and end <= b for a, b in excused)]


def bad_word(text: str, extra: Iterable[str] = (), allowed: Iterable[str] = ()) -> str | None:
    """A built-in or extra word that the text holds, as it was typed, unless it is part of something allowed."""
    reading = Reading(NOT_DISGUISE.sub(r" \1 ", text))
    allowed = [word for word in map(_listed, allowed) if word]
    extra = [spelling for word in extra for spelling in _spellings(word)]
    found = reading.unexcused(BUILT_IN, INNOCENT + allowed) + reading.unexcused(NEVER_INNOCENT + extra, allowed)
    if not found:
        reading = Reading(text)
        found = reading.unexcused(MASKED_AT_AN_END, allowed, disguised=False)
    return reading.as_typed(*min(found)) if found else None


def has_bad_word(text: str, extra: Iterable[str] = (), allowed: Iterable[str] = ()) -> bool:
    return bad_word(text, extra, allowed) is not None


def check_words(text: str, extra: Iterable[str] = (), allowed: Iterable[str] = ()) -> None:
    if word := bad_word(text, extra, allowed):
        raise ValidationError(
            _("“%(word)s” isn’t allowed here. Please say it another way."), "bad_word", {"word": word}
        )


def read_list(typed: str) -> list[str]:
    """The words and phrases of a club's list. Refuses a list with an item that could match nothing."""
    words = []
    for item in split_list(typed):
        if not (word := _listed(item)):
            raise ValidationError(
                _("“%(item)s” has no letter, digit or emoji."), "no_word", {"item": item[:MAX_LENGTH]}
            )
        if len(word) > MAX_LENGTH:
            message = _("“%(item)s…” is longer than %(most)d characters. Put each word or phrase on a line of its own.")
            raise ValidationError(message, "long_word", {"item": word[:MAX_LENGTH], "most": MAX_LENGTH})
        if not has_bad_word(f"say {word.strip('*')} now", [word]):
            raise ValidationError(
                _("The filter can’t look for “%(item)s”. Write it in plain letters."), "odd_word", {"item": word}
            )
        words.append(word)
    return list(dict.fromkeys(words))


def _listed(item: str) -> str:
    """An item without the bullet, number, quotes or period of a pasted list. Empty if that leaves no word."""
    edge = r"(?:(?![*@#])[\p{P} ])"
    stray_accents = rf"(?<![^\p{{P}} ])[\p{{Mn}}\p{{Mc}}{ACCENTS}{SKIN_TONES}]+"
    line = regex.sub(stray_accents, "", clean_line(item))
    word = regex.sub(rf"^(?:\d+[.)] |\*+ |{edge})+|{edge}+$", "", line)
    return word if regex.search(r"[\p{L}\p{N}\p{So}\p{Extended_Pictographic}\u20e3]", word) else ""


@lru_cache(maxsize=4096)
def _spellings(item: str) -> frozenset[str]:
    word = _listed(item)
    return frozenset({word, word.replace("ß", "ss"), word.replace("ss", "ß")} - {""})


def _plain(character: str) -> str:
    if character in "‘’ʼ`":
        return "'"
    if character == "#":
        return MASK
    # The voicing marks of Japanese make another letter, and are no accents.
    if "ァ" <= character <= "ヶ" or "ぁ" <= character <= "ゖ":
        return chr(ord(character) - 0x60) if character >= "ァ" else character
    return (fold_character(character) or character).translate(LOOK_ALIKES)


def _is_meant(word: str, typed: str) -> bool:
    """Whether what matches a listed word in plain letters is that word, and not a number or another language's word."""
    if regex.search(r"\p{Latin}", word) and not regex.search(r"\d", word):
        is_number = regex.fullmatch(r"[@$]?[\d.,_-]{2,}\p{L}{0,2}", typed)  # 455 and 45s
        in_other_alphabet = regex.search(r"\p{L}", typed) and not regex.search(r"\p{Latin}", typed)
        if is_number or in_other_alphabet:
            return False
    return _accents(word) <= _accents(typed)


def _accents(text: str) -> set[str]:
    return set(regex.findall("[\u0300-\u036f]", unicodedata.normalize("NFD", text)))


@lru_cache(maxsize=4096)
def _pattern(word: str, disguised: bool) -> regex.Pattern[str]:
    """Matches a listed word in a `Reading`: as it is, or also in disguise and spelled out."""
    letters = Reading(word.strip("* ")).plain.replace(SEAM, "")
    anywhere = bool(regex.search(rf"{UNSPACED}|\p{{So}}|\p{{Extended_Pictographic}}", letters))
    open_start, open_end = anywhere or word.startswith("*"), anywhere or word.endswith("*")
    rest = "" if anywhere else f"{LETTER}*"
    edge = r"[\p{L}\p{M}\d]" if letters.isdigit() else LETTER
    start = ("" if anywhere else f"(?<!{edge})") + (rest if open_start else "")
    plural = "(?:e?s)?" if letters.endswith("s") else "s?"
    end = rest if open_end else f"{plural}(?!{edge})"
    if not disguised:
        return regex.compile(start + f"{SEAM}?".join(f"{GAP}*" if c == " " else regex.escape(c) for c in letters) + end)
    # Spelled out, "b a s s" holds no word of its own. But "a", "I" and "u" are words, and may come before one.
    spelled_start = f"(?<!{edge})" + ("" if open_start else rf"(?<!(?<![\w'])(?![aiu])\p{{L}}{GAP})")
    spelled_end = f"(?!{edge})" + ("" if open_end else rf"(?!{GAP}(?![aius])\p{{L}}(?![\w']))")
    return regex.compile(f"{start}{_written(letters)}{end}|{spelled_start}{_spelled(letters)}{spelled_end}")


def _spelled(letters: str) -> str:
    """The pattern for a word with gaps between its letters, which may be drawn out."""
    gap = r"[^\p{L}\p{N}']{1,3}"
    parts = []
    for letter, run in groupby(letters.replace(" ", "")):
        again = f"(?:(?:{gap})?{letter})*" if letter.isalpha() else ""
        parts.append(gap.join(map(regex.escape, run)) + again)
    return gap.join(parts)


def _written(letters: str) -> str:
    """The pattern for a word or phrase whose letters may be drawn out, masked, or have stand-ins."""
    parts: list[str] = []
    for letter, run in groupby(letters):
        count, literal = len(list(run)), regex.escape(letter)
        if letter == " ":
            parts.append(f"{GAP}*+")
        elif regex.match(r"\p{P}", letter) and parts and not letters.endswith(letter):
            parts.append(f"(?:{literal}|{GAP})*+")
        else:
            either = regex.escape(letter + STAND_INS.get(letter, "") + (MASK if parts and letter.isalpha() else ""))
            parts += [rf"[._\-{SEAM}]?[{either}]" if parts or place else f"[{either}]" for place in range(count)]
            if letter.isalpha() and " " not in letters:
                # Two of a consonant often make another word, such as the Norwegian "slutt".
                again = "[i!]" if letter == "i" else literal
                parts[-1] += f"{again}*" if letter in "aeiou" or count > 1 else f"(?:{literal}{{2,}})?"
    return "".join(parts)
