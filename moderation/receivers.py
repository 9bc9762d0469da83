from typing import Any

from django.db import transaction
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.merging import move
from accounts.models import User
from accounts.signals import account_deleted, collect_belongings, collect_data, guest_merged
from clubs.audit import Act
from clubs.models import Club, Sanction
from clubs.permissions import reason_told
from clubs.scope import all_clubs
from clubs.signals import club_closed, membership_changed
from games.models import Match
from games.signals import match_finished
from moderation import tasks
from moderation.models import Appeal, Case, Report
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


@receiver(guest_merged)
def merge_record(guest: User, user: User, **kwargs: Any) -> None:
    """Sanctions and cases come too, or logging in would be a way out of them."""
    with all_clubs():
        if Sanction.objects.filter(user=guest, kind=Sanction.Kind.BAN).exists():
            transaction.on_commit(lambda: tasks.vacate_seats.delay(user.pk), robust=True)
        open_cases = Case.objects.filter(closed_at=None)
        for case in open_cases.filter(subject=guest):
            if twin := open_cases.filter(subject=user, club=case.club_id, escalated=case.escalated).first():
                case.reports.update(case=twin)
                case.delete()
        # Withdrawing a reset gives this name back, which would rename the account.
        Sanction.objects.filter(user=guest, kind=Sanction.Kind.RENAME).update(name="")
    move(Case, "subject", guest, user)
    move(Report, "reporter", guest, user)
    move(Sanction, "user", guest, user)


@receiver(collect_belongings)
def name_sanctions(guest: User, **kwargs: Any) -> list[str]:
    with all_clubs():
        held = Sanction.objects.filter(Sanction.still_in_force(), user=guest).select_related("club")
        phrase = _("A moderator’s %(sanction)s %(where)s")
        return [phrase % {"sanction": one.get_kind_display().lower(), "where": one.where} for one in held]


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
