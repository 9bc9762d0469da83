"""The kind of a match that was saved from a pad. A higher app can register a variant, and open pads with it."""

from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from games.kinds import Archived, Chat, Kind, Listed, do_nothing, register
from games.live.policy import UNATTENDED

BY_HAND = register(
    Kind(
        name="by_hand",
        label=_("Real cards"),
        policy=replace(UNATTENDED, judging="seats"),
        watchable=False,
        listed=Listed.NEVER,
        chat=Chat.NOBODY,
        leads_back=False,
        has_room=False,
        table_template=None,
        confirm_template=None,
        result_template="games/result/base.html",
        archived=Archived.NEVER,
        entered_at="pad",
        seal=None,
        in_club_history=True,
        public_matches=Q(table__public=True),
        counts_in_careers=False,
        rated=False,
        round_stored=do_nothing,
        match_finished=do_nothing,
        table_closed=do_nothing,
        reopening=None,
    )
)
