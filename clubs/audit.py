"""The audit log."""

from django.db import models

from accounts.models import User
from clubs.models import AuditEntry, Club
from clubs.scope import scope_of


class Act(models.TextChoices):
    """What is logged about a club and its people. Each label reads between two people: Ann "removed" Bob."""

    ADMITTED = "admitted", "admitted"
    DECLINED = "declined", "declined the request of"
    REMOVED = "removed", "removed"
    PROMOTED = "promoted", "made a moderator of"
    DEMOTED = "demoted", "took the moderator’s role from"
    HANDED_OVER = "handed_over", "handed the club over to"
    MADE_INVITE = "made_invite", "made an invitation link"
    REVOKED_INVITE = "revoked_invite", "revoked an invitation link"
    CHANGED_SETTINGS = "changed_settings", "changed the club’s settings"
    CHANGED_RULES = "changed_rules", "changed the club’s %(use)s rules"
    PINNED_NOTICE = "pinned_notice", "pinned a notice"
    UNPINNED_NOTICE = "unpinned_notice", "took down the pinned notice"
    SET_RANKED_HOUR = "set_ranked_hour", "set the ranked hour"
    ENDED_RANKED_HOUR = "ended_ranked_hour", "turned off the ranked hour"
    CLOSED_CLUB = "closed_club", "closed the club"


def record(
    club: Club | None, actor: User | None, action: str, target: User | None = None, detail: str = "", **params: object
) -> AuditEntry:
    """Adds to the audit log. No actor means the site.

    `action` is a member of `Act`, or of another app's choices like it, whose code is stored with the `params`. Plain
    text is stored as it is, without a code.
    """
    code, words = (action.value, str(action.label) % params) if isinstance(action, models.TextChoices) else ("", action)
    with scope_of(club):
        return AuditEntry.objects.create(
            club=club, actor=actor, code=code, params=params, action=words, target=target, detail=detail
        )
