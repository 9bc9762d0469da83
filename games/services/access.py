"""Who may see a table, and who may take a seat at it. Pages, sockets and the lobby all ask here."""

from django.db.models import Q, QuerySet
from django.http import Http404

from accounts.models import Block, User
from clubs.permissions import Visitor, why_cannot_play
from games.models import Kind, Table

RUNNING = [Table.Status.WAITING, Table.Status.PLAYING]
SHUT = "This table is not open to you, but you can watch it."


def visible_table(table_id: str, user: Visitor) -> Table:
    """In the club's scope, anybody with the link may watch, except where watching would give a deal away."""
    table = Table.objects.select_related("club").filter(id=table_id.lower()).first()
    if table is None or (table.kind == Kind.CHALLENGE and not is_seated(table, user)):
        raise Http404
    return table


def is_seated(table: Table, user: Visitor) -> bool:
    return isinstance(user, User) and table.seats.filter(user=user).exists()


def open_to(user: Visitor) -> QuerySet[Table]:
    """The tables that this visitor may come to. The lobby lists, and a seat is given at, only these."""
    tables = Table.objects.filter(status__in=RUNNING)
    if isinstance(user, User):
        return tables.exclude(kind=Kind.CASUAL, host__in=Block.objects.filter(blocked=user).values("blocker"))
    return tables


def listed_for(user: Visitor) -> QuerySet[Table]:
    return open_to(user).filter(Q(kind=Kind.CASUAL, public=True) | Q(kind=Kind.RANKED, status=Table.Status.PLAYING))


def why_cannot_sit(table: Table, user: User) -> str | None:
    """Whether there is room is the log's to say."""
    if reason := why_cannot_play(user, table.club):
        return reason
    if open_to(user).filter(id=table.id).exists():
        return None
    return SHUT if table.is_running else "That table has closed."
