"""What a moderator can do to a table, its chat and its match."""

from contextlib import suppress
from functools import partial

from django.core.exceptions import ValidationError
from django.db import transaction

from accounts.models import User
from clubs.audit import record
from clubs.models import Sanction
from clubs.permissions import require_open
from clubs.scope import club_scope
from games.live import decide
from games.live.protocol import Denied
from games.live.store import LogGone
from games.models import Match, Table
from games.models.chat import Message
from games.services import finishing, logs, news
from moderation import powers
from moderation.acts import Act
from moderation.services import conflicts, sanctions
from moderation.services.reasons import clean_reason

OVERRULING = "You can’t do that to a table with the club’s staff at it. Ask the owner or an administrator."


def remove_message(message: Message, actor: User, reason: str) -> None:
    with transaction.atomic(), club_scope(message.club):
        require_open(actor, message.club)
        allowed = powers.is_administrator(actor) or powers.may_act_on(actor, message.author, message.club)
        powers.require(allowed, "You can’t remove this player’s messages.")
        reason = clean_reason(reason, actor, message.club)
        if not Message.objects.filter(pk=message.pk, removed=False).update(removed=True):
            raise ValidationError("That message has already been removed.", "already_removed")
        record(message.club, actor, Act.REMOVED_MESSAGE, message.author, reason)
        news.tell_table(message.table_id, "chat")


def remove_player(table: Table, actor: User, user: User, reason: str, ground: str = Sanction.Ground.OTHER) -> None:
    with club_scope(table.club):
        sanctions.check(table.club, actor, user, Sanction.Kind.REMOVAL, reason, ground)
        if not conflicts.void_if_shared(table, actor, user):
            change(table, partial(decide.expel, user=user.pk), "That player is no longer at this table.")
        sanctions.impose(table.club, actor, user, Sanction.Kind.REMOVAL, reason, ground=ground)


def close(table: Table, actor: User, reason: str) -> None:
    with club_scope(table.club):
        reason = check_overruling(table, actor, reason)
        change(table, partial(decide.close, ending="closed"), "That table has already finished.")
        record(table.club, actor, Act.CLOSED_TABLE, detail=reason, table=table.id)


def void(match: Match, actor: User, reason: str) -> None:
    with transaction.atomic(), club_scope(match.club):
        reason = check_overruling(match.table, actor, reason)
        finishing.void(match)
        record(match.club, actor, Act.VOIDED_MATCH, detail=reason, table=match.table_id)


def check_overruling(table: Table, actor: User, reason: str) -> str:
    """Returns the reason as it is to be logged."""
    require_open(actor, table.club)
    powers.require(powers.may_overrule(actor, table), OVERRULING)
    return clean_reason(reason, actor, table.club)


def change(table: Table, proposal: decide.Proposal, too_late: str) -> None:
    """Having nothing to do counts as a refusal, so that the audit log holds only what happened."""
    with suppress(LogGone):
        if logs.submit(table, lambda state, at: proposal(state, at) or Denied.NOT_NOW) is None:
            return
    raise ValidationError(too_late, "too_late")
