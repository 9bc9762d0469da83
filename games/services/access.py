"""Who may see a table, and who may take a seat at it. Pages, sockets and the lobby all ask here."""

from django.contrib.auth.models import AnonymousUser
from django.http import Http404

from accounts.models import User
from clubs.permissions import why_cannot_play
from games.models import Kind, Table


def visible_table(table_id: str, user: User | AnonymousUser) -> Table:
    """In the club's scope, anybody with the link may watch, except where watching would give a deal away."""
    table = Table.objects.select_related("club").filter(id=table_id.lower()).first()
    if table is None or (table.kind == Kind.CHALLENGE and not is_seated(table, user)):
        raise Http404
    return table


def is_seated(table: Table, user: User | AnonymousUser) -> bool:
    return isinstance(user, User) and table.seats.filter(user=user).exists()


def why_cannot_sit(table: Table, user: User) -> str | None:
    return why_cannot_play(user, table.club)
