"""Making reports, and working the cases that they merge into."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.limits import allow
from accounts.models import User
from clubs.audit import record
from clubs.members import changing, is_ownerless
from clubs.models import Club, Sanction
from clubs.permissions import can_moderate, require_open, sees_typed_text
from events.models import Event
from games.models import Table
from games.models.chat import Message
from games.services import news
from moderation import powers
from moderation.acts import Act
from moderation.language import in_moderators_language
from moderation.models import Case, Report
from moderation.services import evidence
from pads.models import Pad

REPORTS_AN_HOUR = 20


def file(
    club: Club,
    reporter: User,
    subject: User | None,
    topic: str,
    note: str = "",
    table: Table | None = None,
    message: Message | None = None,
    sanction: Sanction | None = None,
    pad: Pad | None = None,
    event: Event | None = None,
) -> Report:
    """Without a subject, it is about the club, or a sanction of its staff. The same report sent twice counts once."""
    if subject == reporter:
        raise ValidationError(_("You can’t report yourself."), "own_report")
    facts = {
        "reporter": reporter,
        "topic": topic,
        "note": note,
        "table": table,
        "message": message,
        "sanction": sanction,
    }
    with changing(club):
        same = Report.objects.filter(case__subject=subject, case__closed_at=None, **facts)
        same = same.filter(evidence__event__id=event.id) if event else same
        if earlier := (same.filter(evidence__pad__id=pad.id) if pad else same).first():
            return earlier
        if not allow("report", reporter.pk, REPORTS_AN_HOUR, 3600):
            problem = _("You can send %(most)d reports per hour. Please try again later.")
            raise ValidationError(problem, "too_many_reports", {"most": REPORTS_AN_HOUR})
        typed_in_family_mode = bool(note) and not sees_typed_text(reporter, club)
        asks_for_name_reset = topic == Report.Topic.NAME and can_moderate(reporter, club)
        with in_moderators_language():
            found = evidence.gather(club, subject, table, message) | evidence.sanctions(reporter, subject, sanction)
        found |= evidence.names_on(pad) if pad else {}
        found |= evidence.text_of(event) if event else {}
        return add_to_case(club, subject, escalate=typed_in_family_mode or asks_for_name_reset, evidence=found, **facts)


def add_to_case(club: Club, subject: User | None, *, escalate: bool = False, **facts: Any) -> Report:
    """Call it while `changing(club)`. With `escalate` it goes to the administrators, whoever it is about."""
    escalated = escalate or subject is None or powers.is_staff(subject, club) or is_ownerless(club)
    case, _created = Case.objects.get_or_create(club=club, subject=subject, escalated=escalated, closed_at=None)
    return Report.objects.create(club=club, case=case, **facts)


@contextmanager
def working_on(case: Case, actor: User, *, taking_over: bool = False) -> Iterator[None]:
    """Claims an open case for what is done inside, so that two moderators never both deal with it."""
    with changing(case.club):
        is_theirs = powers.moderates(actor, case.club) and powers.cases_for(actor).filter(pk=case.pk).exists()
        powers.require(is_theirs, "You can’t work on this case.")
        require_open(actor, case.club)
        case.refresh_from_db()
        if case.closed_at:
            raise ValidationError("This case has already been closed.", "case_closed")
        if case.claimed_by not in (None, actor) and not taking_over:
            problem = "%(name)s has claimed this case. Take it over first."
            raise ValidationError(problem, "case_claimed", {"name": str(case.claimed_by)})
        case.claimed_by = actor
        yield
        case.save()


def claim(case: Case, actor: User, *, taking_over: bool = False) -> None:
    with working_on(case, actor, taking_over=taking_over):
        log(case, actor, Act.TOOK_OVER_CASE if taking_over else Act.CLAIMED_CASE)


def release(case: Case, actor: User) -> None:
    with working_on(case, actor):
        case.claimed_by = None
        log(case, actor, Act.RELEASED_CASE)


def close(case: Case, actor: User, outcome: Case.Outcome, reason: str = "") -> None:
    with working_on(case, actor):
        case.closed_at, case.outcome = timezone.now(), outcome
        with in_moderators_language():
            log(case, actor, Act.CLOSED_CASE, f"{outcome.label}. {reason}".strip())
        for reporter in set(case.reports.exclude(reporter=None).values_list("reporter", flat=True)):
            news.tell_user(reporter, "notices")


def log(case: Case, actor: User, act: Act, detail: str = "") -> None:
    """A club's staff read its log, so a case about them goes into the site's."""
    if Case.objects.filter(powers.for_administrators(), pk=case.pk).exists():
        club, detail = None, f"In the club {case.club.slug}. {detail}".strip()
    else:
        club = case.club
    record(club, actor, act, case.subject, detail, case=case.pk, outcome=case.outcome)
