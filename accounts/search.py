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
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.names import tidy, without_mark
from accounts.text import IGNORED, LIGATURES, clean_line, fold, fold_character, name_key

MAX_LENGTH = 100
MAX_WORDS = 10


def matching(typed: str, *fields: str | Expression) -> Q:
    """A filter for the rows that have each typed word in one of these fields, compared as `text.fold` does.

    Each word becomes a regular expression of all its spellings. So any column can be searched as it is, and the result
    depends on no database's own idea of case and accents.
    """
    words = without_mark(clean_line(typed[:MAX_LENGTH])).split()[:MAX_WORDS]
    words = [word for word in words if fold(word)] or words
    return Q(*(Q(*(_contains(field, word) for field in fields), _connector=Q.OR) for word in words))


def namesakes(typed: str, among: QuerySet[User]) -> QuerySet[User]:
    """Those who have this name, however it is typed. With a guest's mark after it, only guests."""
    name = without_mark(typed)
    alike = among.filter(name_key__in=[name_key(name), name_key(tidy(name))])
    if name != typed.strip():
        alike = alike.filter(is_guest=True)
    spellings = alike.order_by().values_list("username", flat=True).distinct()
    return alike.filter(username__in=[spelling for spelling in spellings if fold(tidy(spelling)) == fold(tidy(name))])


def player_named(typed: str, among: QuerySet[User] | None = None) -> User:
    """The registered player with this name, or else the only guest. One that only looks like it is just offered."""
    players = User.objects.filter(is_active=True) if among is None else among
    found, params = namesakes(typed, players), {"name": tidy(typed)[:40]}
    if registered := User.objects.with_name_like(typed, found.filter(is_guest=False)):
        return registered
    match list(found[:2]):
        case [guest]:
            return guest
        case [_first, _second]:
            raise ValidationError(_("Several guests are named %(name)s."), "shared_name", params)
    if similar := User.objects.with_name_like(typed, players):
        message = _("Nobody is named %(name)s. Did you mean %(similar)s?")
        raise ValidationError(message, "similar_name", params | {"similar": similar.shown_name})
    raise ValidationError(_("Nobody is named %(name)s."), "unknown_name", params)


def players_named(names: Iterable[str], among: QuerySet[User] | None = None) -> list[User]:
    """The players with these names, each once. One refusal lists every name that is nobody's."""
    players, refusals = [], []
    for name in names:
        try:
            players.append(player_named(name, among))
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
