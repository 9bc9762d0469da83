from functools import partial

import pytest

from clubs.models import Club
from moderation.models import Case, Report
from moderation.services import reports
from tests.moderation.steps import case_about, rows
from tests.threads import at_once, is_allowed

pytestmark = pytest.mark.django_db(transaction=True)


def test_reports_at_one_moment_make_one_case_which_one_moderator_gets(club, owner, moderator, member, troll):
    at_once(*(partial(case_about, troll, Club.objects.get(pk=club.pk), user) for user in (owner, moderator, member)))
    assert (len(rows(Case)), len(rows(Report))) == (1, 3)
    claimed = at_once(*(partial(is_allowed, reports.claim, rows(Case)[0], actor) for actor in (owner, moderator)))
    assert claimed == [rows(Case)[0].claimed_by == actor for actor in (owner, moderator)] and any(claimed)
