"""Finding what somebody typed: rows for a search box, and the player whom a name means."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

import regex
from django.core.exceptions import ValidationError
from django.db.models import Expression, F, Q, QuerySet, TextField, Value
from django.db.models.functions import Cast, Replace
from django.db.models.lookups import Regex

from accounts.models import User
from accounts.names import tidy
from accounts.text import IGNORED, LIGATURES, clean_line, fold, fold_character

MAX_LENGTH = 100
MAX_WORDS = 10


def matching(typed: str, *fields: str | Expression) -> Q:
    """A filter for the rows that have each typed word in one of these fields, compared as `text.fold` does.

    Each word becomes a regular expression of all its spellings. So any column can be searched as it is, and the result
    depends on no database's own idea of case and accents.
    """
    words = clean_line(typed[:MAX_LENGTH]).split()[:MAX_WORDS]
    words = [word for word in words if fold(word)] or words
    return Q(*(Q(*(_contains(field, word) for field in fields), _connector=Q.OR) for word in words))


def player_named(typed: str, among: QuerySet[User] | None = None) -> User:
    """The player with this name, however it is typed. One whose name only looks like it is offered, never picked."""
    players = User.objects.filter(is_active=True) if among is None else among
    name = tidy(typed)
    player = User.objects.with_name_like(typed, players)
    if player is None:
        raise ValidationError("Nobody is called %(name)s.", "unknown_name", {"name": name[:40]})
    if fold(tidy(player.username)) != fold(name):
        params = {"name": name[:40], "similar": player.username}
        raise ValidationError("Nobody is called %(name)s. Did you mean %(similar)s?", "similar_name", params)
    return player


def players_named(names: Iterable[str]) -> list[User]:
    """The players with these names, each once. One refusal lists every name that is nobody's."""
    players, refusals = [], []
    for name in names:
        try:
            players.append(player_named(name))
        except ValidationError as refusal:
            refusals.append(refusal)
    if refusals:
        raise ValidationError(refusals)
    return list(dict.fromkeys(players))


def _contains(field: str | Expression, word: str) -> Regex:
    column: Expression = Cast(F(field) if isinstance(field, str) else field, TextField())
    letters = fold(word)
    if not letters:
        return Regex(column, re.escape(word))
    for ligature, spelled_out in LIGATURES.items():
        if fold(spelled_out) in letters:
            column = Replace(column, Value(ligature), Value(spelled_out), output_field=TextField())
    classes = (f"[{re.escape(letter + _other_spellings().get(letter, ''))}]" for letter in letters)
    return Regex(column, f"{IGNORED.pattern}*".join(classes))


@cache
def _other_spellings() -> dict[str, str]:
    """For each folded letter, the other characters that fold to it."""
    every_character = "".join(map(chr, range(0x30000)))
    foldable = r"[\p{Cased}\p{Nd}\p{Latin}\p{Arabic}\p{Katakana}\P{Decomposition_Type=None}]"
    spellings: dict[str, str] = defaultdict(str)
    for character in regex.findall(rf"(?!\p{{Block=Hangul_Syllables}}){foldable}", every_character):
        if (letter := fold_character(character)) != character:
            spellings[letter] += character
    return spellings
