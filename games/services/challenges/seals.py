"""A challenge's matches give its deal away, so they are sealed until it closes."""

from django.db.models import Q, QuerySet

from games.models import Kind, Match
from games.models.challenges import Challenge


def is_sealed(match: Match) -> bool:
    return match.kind == Kind.CHALLENGE and not _challenge_of(match).exclude(closed_at=None).exists()


def open_matches(matches: QuerySet[Match]) -> QuerySet[Match]:
    return matches.filter(~Q(kind=Kind.CHALLENGE) | Q(table__entrant__challenge__closed_at__isnull=False))


def is_known_deal(match: Match) -> bool:
    """Its player may have seen the cards before, so it sets no record."""
    return match.kind == Kind.CHALLENGE and _challenge_of(match).filter(known=True).exists()


def challenge_url(match: Match) -> str | None:
    """Only for the match's own player: the link may be the invitation."""
    challenge = _challenge_of(match).select_related("club").first()
    return challenge.url if challenge else None


def _challenge_of(match: Match) -> QuerySet[Challenge]:
    return Challenge.objects.filter(entrants__table=match.table_id)
