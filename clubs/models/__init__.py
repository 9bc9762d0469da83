from clubs.models.audit import AuditEntry
from clubs.models.club import DEFAULT_NAME, DEFAULT_SLUG, Accent, Club, ClubOwned, Joining, SiteOrClubOwned
from clubs.models.members import Invite, JoinRequest, Membership, Role
from clubs.models.sanctions import BanLink, Sanction

__all__ = [
    "DEFAULT_NAME",
    "DEFAULT_SLUG",
    "Accent",
    "AuditEntry",
    "BanLink",
    "Club",
    "ClubOwned",
    "Invite",
    "JoinRequest",
    "Joining",
    "Membership",
    "Role",
    "Sanction",
    "SiteOrClubOwned",
]
