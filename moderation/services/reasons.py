"""The reason that a moderator types for an action."""

from django.core.exceptions import ValidationError

from accounts.models import User
from accounts.text import clean_line
from accounts.words import bad_word
from clubs.models import Club
from clubs.permissions import require_may_type
from moderation import powers

REASON_LENGTH = 500


def clean_reason(reason: str, actor: User, club: Club | None = None, *, optional: bool = False) -> str:
    """On one line, and filtered. Staff in family mode type none, so none is asked of them."""
    reason = clean_line(reason)
    if not powers.works_with_typed_text(actor, club):
        if reason:
            require_may_type(actor, club)
    elif not (reason or optional):
        raise ValidationError("Please give a reason.", "no_reason")
    if len(reason) > REASON_LENGTH:
        sizes = {"most": REASON_LENGTH, "length": len(reason)}
        raise ValidationError("A reason can have %(most)d characters, and this has %(length)d.", "too_long", sizes)
    if word := club.bad_word_in(reason) if club else bad_word(reason):
        raise ValidationError("“%(word)s” isn’t allowed here. Please say it another way.", "bad_word", {"word": word})
    return reason
