"""The guided round: a short prepared deal that takes each kind of move. static/games/js/lesson.js coaches it."""

from random import Random

from django.db.models import Q
from django.utils.translation import gettext_lazy

from accounts.models import User
from clubs.models import Club
from games.bots.profile import Profile
from games.engine.cards import DECK, Pile, shuffled_deck
from games.engine.rules import Rules
from games.kinds import Archived, Chat, Kind, Listed, do_nothing, register
from games.live.policy import Policy
from games.models import Table
from games.services.access import require_player
from games.services.tables import Setup, open_table

RULES = Rules(nertz_size=5, max_rounds=1)
NERTZ_PILE = ("7C", "4S", "KD", "8H", "AS")
WORK_PILES = ("9S", "TD", "2S", "5C")
FIRST_FLIP = ("JH", "6D", "3S")

LESSON = register(
    Kind(
        name="lesson",
        label=gettext_lazy("Lesson"),
        policy=Policy(
            hosted=False,
            pausable=False,
            confirmed=False,
            hurried=False,
            stand_ins=False,
            resumable=False,
            coached=True,
            aids=True,
            evened=False,
            judging="seats",
        ),
        watchable=True,
        listed=Listed.NEVER,
        chat=Chat.NOBODY,
        leads_back=False,
        has_room=False,
        table_template="games/table/lesson.html",
        confirm_template=None,
        result_template="games/result/lesson.html",
        archived=Archived.NEVER,
        entered_at=None,
        seal=None,
        in_club_history=False,
        public_matches=Q(),
        counts_in_careers=False,
        rated=False,
        round_stored=do_nothing,
        match_finished=do_nothing,
        table_closed=do_nothing,
        reopening=None,
    )
)


def learners_deck() -> Pile:
    placed = NERTZ_PILE + WORK_PILES + FIRST_FLIP
    return placed + tuple(card for card in DECK if card not in placed)


def open_lesson(club: Club, user: User) -> Table:
    require_player(user, club)
    decks = [[learners_deck(), shuffled_deck(Random(1))]]
    return open_table(club, LESSON, [user], Setup(rules=RULES, bots=[Profile(level=1)], decks=decks, auto_start=True))
