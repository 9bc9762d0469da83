"""A club's two word lists: what it stops besides the site's own words, and what it allows despite them."""

from collections.abc import Mapping
from typing import NamedTuple

from django.core.exceptions import ValidationError

from accounts.models import User
from accounts.text import split_list
from clubs.audit import record
from clubs.members import changing
from clubs.models import Club
from clubs.permissions import require_open
from moderation import powers
from moderation.acts import Act
from moderation.services import conflicts

LIST_LENGTH = 5000
# For each list's column: what the audit log says of additions, and of removals.
ACTS = {
    "extra_words": (Act.ADDED_WORDS, Act.REMOVED_WORDS),
    "allowed_words": (Act.ALLOWED_WORDS, Act.STOPPED_ALLOWING_WORDS),
}


class Edit(NamedTuple):
    """A list as the moderator was shown it, and as they left it."""

    shown: list[str]
    left: list[str]


def require_may_edit(club: Club, actor: User) -> None:
    powers.require(powers.moderates(actor, club), "Only the club’s moderators can change its words.")
    require_open(actor, club)
    powers.require(powers.may_read_words(actor, club), "The word list is typed text, which family mode hides.")


def change(club: Club, actor: User, edits: Mapping[str, Edit]) -> None:
    """Applies only what this moderator added and removed, so that what another saved meanwhile stays."""
    with changing(club):
        require_may_edit(club, actor)
        before = {column: split_list(getattr(club, column)) for column in ACTS}
        after = before | {column: _edited(before[column], edit) for column, edit in edits.items()}
        _check(after)
        for column, (added, removed) in ACTS.items():
            old, new = set(before[column]), set(after[column])
            for act, words in (added, new - old), (removed, old - new):
                if words:
                    record(club, actor, act, detail=", ".join(sorted(words)))
            setattr(club, column, "\n".join(after[column]))
        club.save(update_fields=list(ACTS))
        conflicts.void_matches_with_misnamed(actor, club)


def _edited(stored: list[str], edit: Edit) -> list[str]:
    kept = [word for word in stored if word in edit.left or word not in edit.shown]
    return kept + [word for word in edit.left if word not in edit.shown and word not in stored]


def _check(lists: Mapping[str, list[str]]) -> None:
    stopped = {word.casefold() for word in lists["extra_words"]}
    for word in lists["allowed_words"]:
        if word.casefold() in stopped:
            raise ValidationError("“%(word)s” is in both lists. Take it out of one.", "in_both_lists", {"word": word})
    if any(len("\n".join(words)) > LIST_LENGTH for words in lists.values()):
        raise ValidationError("A list can have %(most)d characters.", "too_long", {"most": LIST_LENGTH})
