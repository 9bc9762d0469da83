"""The notice that a club's staff pin to its home page."""

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.limits import allow
from accounts.models import User
from accounts.text import clean_paragraphs, split_list
from accounts.words import check_words
from clubs.audit import Act, record
from clubs.members import changing
from clubs.models import Club, Sanction
from clubs.models.club import NOTICE_LENGTH
from clubs.permissions import require_may_type, require_staff, why_sanctioned

PINS_AN_HOUR = 20  # in one club


def pin(club: Club, actor: User, typed: str) -> None:
    """Replaces the notice. An empty one takes it down."""
    text = clean_paragraphs(typed)
    with changing(club):
        require_staff(actor, club)
        if text == club.notice:
            return
        if text:
            _check(club, actor, text)
        club.notice, club.notice_at = text, timezone.now() if text else None
        club.save(update_fields=["notice", "notice_at"])
        record(club, actor, Act.PINNED_NOTICE if text else Act.UNPINNED_NOTICE, detail=text)


def _check(club: Club, actor: User, text: str) -> None:
    require_may_type(actor, None)
    if reason := why_sanctioned(actor, club, Sanction.Kind.MUTE):
        raise ValidationError(reason, "muted")
    if len(text) > NOTICE_LENGTH:
        raise ValidationError(_("A notice can have up to %(most)d characters."), "too_long", {"most": NOTICE_LENGTH})
    check_words(text, split_list(club.extra_words))  # Visitors read it, so the club's allowed words do not count.
    if not allow("pin-notice", club.pk, PINS_AN_HOUR, 3600):
        problem = _("The notice can be changed %(most)d times per hour. Please try again later.")
        raise ValidationError(problem, "too_many_notices", {"most": PINS_AN_HOUR})
