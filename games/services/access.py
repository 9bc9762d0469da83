"""Who may see a table, and who may take a seat at it. Pages, sockets and the lobby all ask here."""

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from accounts.models import Block, User
from clubs.models import Club
from clubs.permissions import Visitor, why_cannot_play, why_kept_from_strangers
from games import kinds
from games.kinds import Listed
from games.models import Table

RUNNING = [Table.Status.WAITING, Table.Status.PLAYING]


def visible_table(table_id: str, user: Visitor) -> Table:
    """In the club's scope, anybody with the link may watch, except where watching would give a deal away."""
    table = Table.objects.select_related("club", "room").filter(id=table_id.lower()).first()
    if table is None or not (table.kind.watchable or is_seated(table, user)):
        raise Http404
    return table


def is_seated(table: Table, user: Visitor) -> bool:
    return isinstance(user, User) and table.seats.filter(user=user).exists()


def open_to(user: Visitor) -> QuerySet[Table]:
    """The tables that this visitor may come to. The lobby lists, and a seat is given at, only these."""
    tables = Table.objects.filter(status__in=RUNNING)
    if isinstance(user, User):
        blockers = Block.objects.filter(blocked=user).values("blocker")
        return tables.exclude(kind_name__in=kinds.names(lambda kind: kind.policy.hosted), host__in=blockers)
    return tables


def is_open_to(table: Table, user: User) -> bool:
    return open_to(user).filter(id=table.id).exists() and not _is_shut_by_its_room(table, user)


def _is_shut_by_its_room(table: Table, user: User) -> bool:
    """A table by invitation is shut to whom the room's owner blocks. A new link takes the place of its address, too."""
    if table.public or not (room := table.room):
        return False
    if Block.objects.filter(blocker=room.owner_id, blocked=user).exists():
        return True
    return is_for_members_only(table) and not room.members.filter(user=user).exists()


def is_for_members_only(table: Table) -> bool:
    """Whether its address has stopped being an invitation, because its room's link was replaced."""
    replaced_at = table.room.link_replaced_at if table.room else None
    return not table.public and replaced_at is not None and table.created_at < replaced_at


def listed_for(user: Visitor) -> QuerySet[Table]:
    by_choice = Q(kind_name__in=kinds.names(lambda kind: kind.listed is Listed.BY_CHOICE), public=True)
    while_playing = Q(kind_name__in=kinds.names(lambda kind: kind.listed is Listed.WHILE_PLAYING))
    return open_to(user).filter(by_choice | (while_playing & Q(status=Table.Status.PLAYING)))


def require_player(user: User, club: Club) -> None:
    if reason := why_cannot_play(user, club):
        raise ValidationError(reason, code="cannot_play")


def why_cannot_sit(table: Table, user: User) -> str | None:
    """Whether there is room is the log's to say."""
    if reason := why_cannot_play(user, table.club):
        return reason
    if table.admits_strangers and (reason := why_kept_from_strangers(user, table.club)):
        return reason
    if is_open_to(table, user):
        return None
    return _("You can’t join this table, but you can watch.") if table.is_running else _("That table has closed.")
