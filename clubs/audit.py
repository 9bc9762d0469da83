from accounts.models import User
from clubs.models import AuditEntry, Club
from clubs.scope import scope_of


def record(
    club: Club | None, actor: User | None, action: str, target: User | None = None, detail: str = ""
) -> AuditEntry:
    """Adds to the audit log. `action` reads between the two people: Ann "removed" Bob. No actor means the site."""
    with scope_of(club):
        return AuditEntry.objects.create(club=club, actor=actor, action=action, target=target, detail=detail)
