"""The casual table, which anybody opens for friends or bots. Call these in the club's scope."""

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from msgspec.structs import replace

from accounts.models import User
from clubs.models import Club
from clubs.permissions import why_kept_from_strangers
from games.kinds import Archived, Chat, Kind, Listed, do_nothing, register
from games.live.policy import Policy
from games.models import Table
from games.services.access import require_player
from games.services.tables import Setup, open_table

PUBLIC_TABLES_A_HOST = 3

CASUAL = register(
    Kind(
        name="casual",
        label=gettext_lazy("Casual"),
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
        has_room=True,
        table_template=None,
        confirm_template=None,
        result_template="games/result/casual.html",
        archived=Archived.WITH_A_ROUND,
        entered_at=None,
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
    return open_table(club, CASUAL, [host], replace(setup, owner=host.pk), public=public)


def check_may_list(host: User, club: Club) -> None:
    if club.listed and (reason := why_kept_from_strangers(host, club)):
        raise ValidationError(reason, code="kept_from_strangers")
    if Table.objects.filter(host=host, public=True, status=Table.Status.WAITING).count() >= PUBLIC_TABLES_A_HOST:
        message = _("You already have %(limit)d tables waiting in the lobby. Leave one first.")
        raise ValidationError(message, code="too_many_listed", params={"limit": PUBLIC_TABLES_A_HOST})
