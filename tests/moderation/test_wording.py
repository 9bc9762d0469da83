"""A player reads a decision in their own language. The moderators' log is in plain English, whoever wrote it."""

from datetime import timedelta

import pytest
from django.utils import translation
from django.utils.html import strip_tags

from accounts import random_names
from clubs.models import AuditEntry, Sanction
from moderation.models import Report
from moderation.services import sanctions
from moderation.templatetags.moderation import LIFTED
from tests.moderation.steps import case_about, rows

SPANISH = {"Accept-Language": "es"}


@pytest.mark.parametrize(
    ("kind", "sentence"),
    [("bar", "{} barred {} from ranked play"), ("refusal", "{} refused {}’s name"), ("warning", "{} warned {}")],
)
def test_the_log_puts_each_name_where_it_belongs(kind, sentence, club, moderator, troll, client_for):
    sanctions.impose(club, moderator, troll, Sanction.Kind(kind), ground="spam")
    page = client_for(moderator).get(club.url("mod_log"), headers=SPANISH)
    assert sentence.format(moderator, troll) in strip_tags(page.text)


def test_what_is_stored_for_moderators_is_in_english(club, moderator, troll):
    with translation.override("es"):
        mute = sanctions.impose(club, moderator, troll, Sanction.Kind.MUTE, lasts=timedelta(hours=2), ground="chat")
        sanctions.lift(mute, moderator, "Fue un error")
        case_about(None, club, troll, sanction=mute)
    assert [(entry.action, entry.detail) for entry in rows(AuditEntry)] == [
        ("muted", "For 2 hours. Rude or hateful chat."),
        ("lifted a mute for", "Fue un error"),
    ]
    [report] = rows(Report)
    assert report.evidence["sanctions"][0]["kind"] == "Mute"


def test_a_reset_name_is_in_its_players_language(administrator, troll):
    troll.language = "es"
    troll.save()
    sanctions.impose(None, administrator, troll, Sanction.Kind.RENAME, ground="name")
    assert troll.username.split()[0] in random_names.SPANISH.first.split()


def test_every_kind_of_sanction_has_its_sentence_for_being_lifted():
    assert set(LIFTED) == set(Sanction.Kind.values)
