"""The casual table, which anybody opens for friends or bots, and its rematch. Call these in the club's scope."""

from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.db.models import Q

from accounts.models import User
from clubs.models import Club
from clubs.permissions import Visitor, why_kept_from_strangers
from games.bots.profile import Profile
from games.kinds import Archived, Chat, Kind, Listed, do_nothing, register
from games.live.policy import Policy
from games.models import Table
from games.services import news, seats
from games.services.access import is_seated, open_to, require_player
from games.services.tables import Setup, open_table

PUBLIC_TABLES_A_HOST = 3

CASUAL = register(
    Kind(
        name="casual",
        label="Casual",
        policy=Policy(
            hosted=True,
            pausable=True,
            confirmed=False,
            hurried=False,
            stand_ins=True,
            resumable=False,
            coached=False,
            aids=True,
            evened=False,
            judging="seats",
        ),
        watchable=True,
        listed=Listed.BY_CHOICE,
        chat=Chat.EVERYBODY,
        leads_back=True,
        has_rematch=True,
        table_template=None,
        result_template="games/result/casual.html",
        archived=Archived.WITH_A_ROUND,
        seal=None,
        in_club_history=True,
        public_matches=Q(table__public=True),
        counts_in_careers=True,
        rated=False,
        round_stored=do_nothing,
        match_finished=do_nothing,
        table_closed=do_nothing,
        reopening=None,
    )
)


def open_casual(club: Club, host: User, setup: Setup, *, public: bool = False) -> Table:
    require_player(host, club)
    if public:
        check_may_list(host, club)
    return open_table(club, CASUAL, [host], setup, public=public)


def check_may_list(host: User, club: Club) -> None:
    if club.listed and (reason := why_kept_from_strangers(host, club)):
        raise ValidationError(reason, code="kept_from_strangers")
    if Table.objects.filter(host=host, public=True, status=Table.Status.WAITING).count() >= PUBLIC_TABLES_A_HOST:
        message = "You already have %(limit)d tables waiting in the lobby. Leave one first."
        raise ValidationError(message, code="too_many_listed", params={"limit": PUBLIC_TABLES_A_HOST})


def is_invited_to_rematch(table: Table, user: Visitor) -> bool:
    """Who has a seat at what follows a match: its players, but not one who was removed. Its link invites nobody."""
    return is_seated(table, user) and user.pk not in table.barred


def rematch_shown_to(table: Table, user: Visitor) -> Table | None:
    """A rematch's address is its invitation, so others are led to it only if the lobby would lead them there too."""
    successor = open_to(user).filter(previous=table).first()
    if successor and user.pk not in successor.barred and (successor.is_public or is_invited_to_rematch(table, user)):
        return successor
    return None


def rematch(table: Table, actor: Visitor) -> Table:
    """Seats the actor at the finished table's successor, which the first to ask opens. It deals once it is full."""
    is_over = table.kind.has_rematch and not table.is_running
    if not (is_over and isinstance(actor, User) and is_invited_to_rematch(table, actor)):
        raise ValidationError("A rematch is for the players of a finished, unranked match.", code="no_rematch")
    require_player(actor, table.club)
    successor = Table.objects.filter(previous=table).first() or _open_successor(table, actor)
    seats.sit(successor, actor)
    return successor


def _open_successor(table: Table, host: User) -> Table:
    bots = [Profile(**seat.bot) for seat in table.seats.all() if seat.bot is not None]
    rounds = table.rules.max_rounds if table.fixed_rounds else None
    setup = Setup(rules=table.rules, rounds=rounds, bots=bots, size=table.size, auto_start=True, barred=table.barred)
    try:
        successor = open_table(table.club, table.kind, [host], setup, public=table.public, previous=table)
    except IntegrityError:  # Somebody else was quicker.
        return Table.objects.get(previous=table)
    news.tell_table(table.id, "result")
    return successor
