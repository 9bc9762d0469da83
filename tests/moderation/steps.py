from functools import partial

from django.contrib.messages import get_messages

from clubs.models import AuditEntry
from clubs.scope import all_clubs, club_scope
from games.engine.cards import DECK
from games.live import decide, entries
from games.models.chat import Message
from games.services import archive, logs
from moderation.services import reports
from tests.games.tables import table_for


def running_table(club, *users, **options):
    """Dealt, with only its last player connected."""
    table = table_for(club, *users, **options)
    last = users[-1]
    logs.submit(table, partial(decide.connect, user=last.pk, name=str(last), connection="tab", if_vacant=False))
    logs.submit(table, lambda state, at: entries.Dealt(at, (tuple(DECK),) * len(users)))
    archive.archive_table(table.id)
    with club_scope(club):
        table.refresh_from_db()
    return table


def say(table, author, text):
    with club_scope(table.club):
        return Message.objects.create(club=table.club, table=table, author=author, text=text)


def case_about(subject, club, reporter, topic="chat", **more):
    return reports.file(club, reporter, subject, topic, **more).case


def rows(model, **filters):
    with all_clubs():
        return list(model.objects.filter(**filters).order_by("pk"))


def logged(**filters):
    return [entry.action for entry in rows(AuditEntry, **filters)]


def told(response):
    return " ".join(map(str, get_messages(response.wsgi_request)))
