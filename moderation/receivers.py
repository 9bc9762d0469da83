from typing import Any

from django.db import transaction
from django.dispatch import receiver
from django.utils import timezone

from accounts.models import User
from accounts.signals import account_deleted, collect_data
from clubs.audit import Act
from clubs.models import Club, Sanction
from clubs.permissions import reason_told
from clubs.scope import all_clubs
from clubs.signals import club_closed, membership_changed
from games.models import Match
from games.signals import match_finished
from moderation import tasks
from moderation.models import Appeal, Report
from moderation.services import conflicts


@receiver(match_finished)
def check_ranked_match(match: Match, **kwargs: Any) -> None:
    if match.kind.rated:
        transaction.on_commit(lambda: tasks.check_fair_play.delay(match.pk), robust=True)


@receiver(club_closed)
def close_its_tables(club: Club, **kwargs: Any) -> None:
    transaction.on_commit(lambda: tasks.close_tables.delay(club.pk), robust=True)


@receiver(membership_changed)
def void_match_with_removed_member(club: Club, actor: User | None, user: User, act: Act, **kwargs: Any) -> None:
    if actor and act == Act.REMOVED:
        conflicts.void_matches_between(actor, user, club)


@receiver(account_deleted)
def forget_the_name(user: User, **kwargs: Any) -> None:
    """Quoted chat stays for its time, or deleting an account would be a way to destroy evidence."""
    with all_clubs():
        for report in Report.objects.filter(case__subject=user, evidence__has_key="name"):
            del report.evidence["name"]
            report.save(update_fields=["evidence"])
        Sanction.objects.filter(user=user).update(name="")
        appeals = Appeal.objects.filter(sanction__user=user)
        appeals.filter(decided_at=None).update(decided_at=timezone.now())
        appeals.update(text="")


@receiver(collect_data)
def moderation_data(user: User, **kwargs: Any) -> dict[str, Any]:
    """Reports about the player are left out: they would give the reporter away."""
    with all_clubs():
        sanctions = Sanction.objects.filter(user=user).select_related("club", "user", "appeal")
        reports = Report.objects.filter(reporter=user)
        return {
            "sanctions": [sanction_data(sanction) for sanction in sanctions],
            "reports_made": list(reports.values("club__name", "topic", "note", "created", "case__outcome")),
        }


def sanction_data(sanction: Sanction) -> dict[str, Any]:
    """With only what its player is shown on their standing page."""
    appeal = getattr(sanction, "appeal", None)
    return {
        "club__name": sanction.club and sanction.club.name,
        "kind": sanction.kind,
        "reason": reason_told(sanction),
        "created": sanction.created,
        "expires": sanction.expires,
        "lifted_at": sanction.lifted_at,
        "appeal__ground": appeal and appeal.ground,
        "appeal__text": appeal and appeal.text,
        "appeal__answer": appeal and appeal.answer_told,
    }
