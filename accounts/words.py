"""Finds unwelcome words in names and chat.

Only whole words match, so Scunthorpe and "pass it" are left alone. A `*` at either end of a listed word stands for
any further letters.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby

from accounts.letters import is_letter, plain

BUILT_IN = """
    *fuck* fck fuk stfu shit shite shitty shitting shithead bullshit *bitch* cunt ass arse asshole* arsehole* dumbass
    jackass bastard bollocks dickhead cocksucker pussy piss pissed twat wank wanker whore slut slutty penis vagina
    tits dildo blowjob porn porno sex sexy nudes rape rapist nigger nigga faggot fag tranny retard retarded kike spic
    paki nazi hitler kys killyourself
""".split()  # noqa: SIM905

STAND_INS = {"a": "4@", "e": "3", "i": "1!", "l": "1", "o": "0", "s": "5$", "t": "7"}
# Ordinary English that would read as a listed word once spaces or doubled letters are forgiven.
INNOCENT = re.compile(r"(?<=\w)['’](s|t|re)\b|\b(pen is|who re|shiites?)\b")
# Chinese, Japanese and Thai put no space between words, so there a listed word matches anywhere.
UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")
GAP = " "


def has_bad_word(text: str, extra: Iterable[str] = ()) -> bool:
    """Whether the text holds a built-in word, or one of a club's extra words."""
    patterns = [pattern for word in (*BUILT_IN, *extra) if (pattern := word_pattern(word))]
    return any(pattern.search(reading) for reading in set(readings(text)) for pattern in patterns)


def readings(text: str) -> Iterator[str]:
    """The text as words between single gaps: as typed, and broken again at capitals and digits ("BigWord99")."""
    broken = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\D)(?=\d)|(?<=\d)(?=\D)", GAP, text)
    for version in (text, broken):
        letters = INNOCENT.sub(" innocent ", plain(version))
        # Three of a letter stand for any number, which also keeps the patterns from backtracking far.
        letters = re.sub(r"(.)\1{3,}", r"\1\1\1", letters)
        for symbols in ("", "@$!"):
            yield GAP.join("".join(c if is_letter(c) or c in symbols else GAP for c in letters).split())


@lru_cache(maxsize=4096)
def word_pattern(word: str) -> re.Pattern[str] | None:
    word = word.strip()
    letters = "".join(filter(is_letter, plain(word)))
    if not letters:
        return None
    runs = [(letter, len(list(run))) for letter, run in groupby(letters)]
    # A letter may be drawn out, or have a stand-in.
    joined = "".join(f"[{letter}{STAND_INS.get(letter, '')}]{{{count},{count + 3}}}" for letter, count in runs)
    # Across spaces there are no stand-ins, because people talk about cards: "as 5 goes on 6".
    spaced = " ?".join(f"{letter}(?: ?{letter}){{{count - 1},{count + 2}}}" for letter, count in runs)
    # Nor do digits alone stand in for a word: 455 is a score.
    start = "(?<![^ ])" if letters.isdigit() else r"(?<![^ ])(?!\d+(?![^ ]))"
    end = "s?(?![^ ])"
    anywhere = UNSPACED.search(letters)
    before = "" if anywhere or word.startswith("*") else start
    after = "" if anywhere or word.endswith("*") else end
    return re.compile(f"{before}{joined}{after}|{start}{spaced}{end}")
