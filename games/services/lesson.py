"""The guided round: a short prepared deal that takes each kind of move. static/games/js/lesson.js coaches it."""

from random import Random

from accounts.models import User
from clubs.models import Club
from games.bots.profile import Profile
from games.engine.cards import DECK, Pile, shuffled_deck
from games.engine.rules import Rules
from games.models import Table
from games.services.tables import open_table

RULES = Rules(nertz_size=5, max_rounds=1)
NERTZ_PILE = ("7C", "4S", "KD", "8H", "AS")
WORK_PILES = ("9S", "TD", "2S", "5C")
FIRST_FLIP = ("JH", "6D", "3S")


def learners_deck() -> Pile:
    placed = NERTZ_PILE + WORK_PILES + FIRST_FLIP
    return placed + tuple(card for card in DECK if card not in placed)


def open_lesson(club: Club, user: User) -> Table:
    decks = [[learners_deck(), shuffled_deck(Random(1))]]
    return open_table(club, user, kind="lesson", rules=RULES, bots=[Profile(level=1)], decks=decks, auto_start=True)
