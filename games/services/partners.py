"""Sharing a seat: asking, answering, the host's pairing, and splitting up.

Each may also raise LogGone or StoreUnavailable. Call these in the club's scope.
"""

from contextlib import suppress
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.dispatch import receiver
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts.blocks import kept_apart
from accounts.limits import allow
from accounts.models import User
from accounts.signals import player_blocked
from clubs.scope import all_clubs
from games import kinds
from games.live import decide, partners
from games.live.protocol import Denied, Refusal
from games.live.store import LogGone, StoreUnavailable
from games.models import Table
from games.services import logs, seats, table_names
from games.services.access import RUNNING, require_player, why_cannot_sit
from games.services.rooms import door, line
from games.services.tables import person_of

ASKS_IN_TEN_MINUTES = 20
SENTENCES: dict[Refusal, str] = {
    Denied.HAS_A_PARTNER: gettext_noop("One of them already has a partner."),
    Denied.NOT_ASKED: gettext_noop("That request was canceled."),
    Denied.TOO_MANY_ASKS: gettext_noop(
        "Several people have already asked that player. Wait a little, or ask somebody else."
    ),
    Denied.NO_SEAT_TO_SPLIT: gettext_noop("You need a free seat to split up. The host can add one, or remove a bot."),
    Denied.ALREADY_SEATED: gettext_noop("You already have a seat in this match."),
    Denied.LAST_ROUND: gettext_noop("This is the last round, so it is too late to join."),
}


def ask(table: Table, actor: User, other_id: int) -> None:
    """Asks to share the other's seat."""
    if reason := why_cannot_sit(table, actor):
        raise ValidationError(reason, code="cannot_sit")
    if not allow("partner", actor.pk, ASKS_IN_TEN_MINUTES, 600):
        message = _("You can ask %(limit)d times in ten minutes. Please wait a little.")
        raise ValidationError(message, code="asked_too_often", params={"limit": ASKS_IN_TEN_MINUTES})
    _require_no_block(actor.pk, other_id)
    _raise_for(table_names.submit_arrival(table, actor, partial(partners.ask, person=person_of(actor), of=other_id)))


def accept(table: Table, actor: User, asker_id: int) -> None:
    require_player(actor, table.club)
    _join(table, actor.pk, asker_id, partial(partners.accept, user=actor.pk, asker=asker_id))


def drop_ask(table: Table, actor: User, asker_id: int) -> None:
    """Says no to a request, or takes the actor's own back."""
    _submit(table, partial(partners.drop_ask, user=actor.pk, asker=asker_id))


def pair(table: Table, actor: User, first_id: int, second_id: int) -> None:
    """The host moves the second to the seat of the first."""
    seats.require_host(table, actor)
    if first_id == second_id:
        raise ValidationError(_("Choose two different players."), code="same_player")
    _join(table, first_id, second_id, partial(partners.pair, user=actor.pk, first=first_id, second=second_id))


def split(table: Table, actor: User, partner_id: int) -> None:
    require_player(actor, table.club)
    _submit(table, partial(partners.split, user=actor.pk, partner=partner_id))


@receiver(player_blocked)
def part_after_a_block(user: User, other: User, **kwargs: Any) -> None:
    with all_clubs():
        hosted = Table.objects.filter(status__in=RUNNING, kind_name__in=kinds.names(lambda kind: kind.policy.hosted))
        tables = list(hosted.filter(seats__user__in=[user, other]).distinct())
    for table in tables:
        with suppress(LogGone, StoreUnavailable):  # The block itself stands, and either of them can still leave.
            logs.submit(table, partial(partners.part, users=frozenset([user.pk, other.pk])))


def _join(table: Table, seated_id: int, joiner_id: int, pairing: decide.Proposal) -> None:
    """Brings the joiner to the seat, unless they have been banned or blocked since they asked."""
    joiner = User.objects.filter(pk=joiner_id, is_active=True).first()
    if joiner is None or why_cannot_sit(table, joiner):
        raise _cannot_share()
    _require_no_block(seated_id, joiner_id)
    _submit(table, pairing)
    if table.room:
        door.admit(table.room, [joiner_id])
        line.leave(table, joiner)


def _require_no_block(*user_ids: int) -> None:
    if kept_apart(user_ids):
        raise _cannot_share()


def _cannot_share() -> ValidationError:
    """It gives no reason, since nobody is told of a block."""
    return ValidationError(_("That seat can’t be shared right now."), code="cannot_share")


def _submit(table: Table, proposal: decide.Proposal) -> None:
    _raise_for(logs.submit(table, proposal))


def _raise_for(refusal: Refusal | None) -> None:
    if refusal in SENTENCES:
        raise ValidationError(_(SENTENCES[refusal]), code=refusal.value)
    seats.raise_for(refusal)
