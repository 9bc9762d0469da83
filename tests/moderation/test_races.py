from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.core.exceptions import ValidationError
from django.db import connection

from clubs.models import Club
from moderation.models import Case, Report
from moderation.services import reports
from tests.moderation.steps import case_about, rows

pytestmark = pytest.mark.django_db(transaction=True)


def at_once(act, people):
    """Who was not refused."""
    start = Barrier(len(people))

    def attempt(person):
        start.wait()
        try:
            act(person)
        except ValidationError:
            return None
        finally:
            connection.close()
        return person

    with ThreadPoolExecutor(len(people)) as pool:
        return list(filter(None, pool.map(attempt, people)))


def test_reports_at_one_moment_make_one_case_which_one_moderator_gets(club, owner, moderator, member, troll):
    at_once(lambda reporter: case_about(troll, Club.objects.get(pk=club.pk), reporter), [owner, moderator, member])
    assert (len(rows(Case)), len(rows(Report))) == (1, 3)
    winners = at_once(lambda actor: reports.claim(rows(Case)[0], actor), [owner, moderator])
    assert winners == [rows(Case)[0].claimed_by]
