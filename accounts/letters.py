"""Text as the eye reads it, for comparing names and words."""

import unicodedata

# Small letters that pass for a Latin one, themselves or as capitals: Cyrillic, Greek, Armenian, then odd Latin.
LOOK_ALIKES = str.maketrans(
    "авсԁеһніјкӏморԛѕтуүхѵԝ" + "αβεζηικμνορτυχω" + "օոսհց" + "ıłøđħɑɡɩᴀʙᴄᴅᴇɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ",
    "abcdehhijklmopqstyyxvw" + "abezhikmnoptyxw" + "onuhg" + "ilodhagiabcdeghijklmnoprstuvwyz",
)
# Letters and marks by their Unicode category, yet drawn as nothing.
BLANKS = frozenset("\u034f\u115f\u1160\u17b4\u17b5\u180b\u180c\u180d\u180f\u2800\u3164\uffa0")


def is_invisible(character: str) -> bool:
    return (
        unicodedata.category(character) in {"Cc", "Cf", "Cs", "Co"}
        or character in BLANKS
        or "VARIATION SELECTOR" in unicodedata.name(character, "")
    )


def is_letter(character: str) -> bool:
    """Also digits, and the marks that many scripts write their vowels with."""
    return unicodedata.category(character)[0] in "LMN"


def plain(text: str) -> str:
    """Without case, accents or invisible characters, and with look-alike letters made Latin."""
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    kept = (c for c in decomposed if c.isspace() or not (is_invisible(c) or "\u0300" <= c <= "\u036f"))
    return "".join(kept).translate(LOOK_ALIKES)


def name_key(name: str) -> str:
    """The same for any two names that could be mistaken for each other."""
    letters = "".join(filter(is_letter, plain(name)))
    return letters.translate(str.maketrans("01i", "oll")).replace("rn", "m").replace("vv", "w")
