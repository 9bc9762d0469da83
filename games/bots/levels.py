"""The ten levels."""

from msgspec import Struct

from games.engine.words import gettext_noop


class Level(Struct, frozen=True):
    name: str
    title: str  # a bot's whole name
    motto: str
    pace_ms: int  # about how long an action takes
    reaction_ms: int  # how late it sees the foundations and the other seats
    attention: int  # the percentage of looks at which it notices what it could play
    foresight: int  # how many moves it plans; with none it plays whatever fits
    shrewd: bool = False  # watches the others' nertz cards and the totals
    remembers: bool = False  # the order of its stock


LEVELS = {
    1: Level(
        gettext_noop("Snail"),
        gettext_noop("%(name)s the Snail"),
        gettext_noop("In no hurry at all, and misses a lot."),
        pace_ms=3800,
        reaction_ms=2400,
        attention=80,
        foresight=2,
    ),
    2: Level(
        gettext_noop("Tortoise"),
        gettext_noop("%(name)s the Tortoise"),
        gettext_noop("Slow and steady, and often too late."),
        pace_ms=3100,
        reaction_ms=2000,
        attention=83,
        foresight=2,
    ),
    3: Level(
        gettext_noop("Panda"),
        gettext_noop("%(name)s the Panda"),
        gettext_noop("Knows the game, but is easily distracted."),
        pace_ms=2500,
        reaction_ms=1650,
        attention=86,
        foresight=2,
    ),
    4: Level(
        gettext_noop("Penguin"),
        gettext_noop("%(name)s the Penguin"),
        gettext_noop("Keeps up at the kitchen table."),
        pace_ms=2000,
        reaction_ms=1350,
        attention=89,
        foresight=2,
    ),
    5: Level(
        gettext_noop("Frog"),
        gettext_noop("%(name)s the Frog"),
        gettext_noop("Hops from the waste to the nertz card."),
        pace_ms=1620,
        reaction_ms=1050,
        attention=92,
        foresight=3,
    ),
    6: Level(
        gettext_noop("Rabbit"),
        gettext_noop("%(name)s the Rabbit"),
        gettext_noop("As quick as the best player in the family."),
        pace_ms=1300,
        reaction_ms=820,
        attention=94,
        foresight=3,
    ),
    7: Level(
        gettext_noop("Cat"),
        gettext_noop("%(name)s the Cat"),
        gettext_noop("Keeps an eye on your nertz card, and on the score."),
        pace_ms=1030,
        reaction_ms=630,
        attention=96,
        foresight=3,
        shrewd=True,
    ),
    8: Level(
        gettext_noop("Owl"),
        gettext_noop("%(name)s the Owl"),
        gettext_noop("Remembers every card in its stock."),
        pace_ms=810,
        reaction_ms=480,
        attention=98,
        foresight=3,
        shrewd=True,
        remembers=True,
    ),
    9: Level(
        gettext_noop("Fox"),
        gettext_noop("%(name)s the Fox"),
        gettext_noop("Plans four moves ahead and rarely blinks."),
        pace_ms=640,
        reaction_ms=360,
        attention=99,
        foresight=4,
        shrewd=True,
        remembers=True,
    ),
    10: Level(
        gettext_noop("Cheetah"),
        gettext_noop("%(name)s the Cheetah"),
        gettext_noop("Misses nothing. Good luck."),
        pace_ms=500,
        reaction_ms=260,
        attention=100,
        foresight=4,
        shrewd=True,
        remembers=True,
    ),
}
TOP_LEVEL = max(LEVELS)
