"""The ten levels."""

from msgspec import Struct


class Level(Struct, frozen=True):
    name: str
    motto: str
    pace_ms: int  # about how long an action takes
    reaction_ms: int  # how late it sees the foundations and the other seats
    attention: int  # the percentage of plays that it notices at one look
    foresight: int  # how many moves it plans; with none it plays whatever fits
    shrewd: bool = False  # watches the others' nertz cards and the totals
    remembers: bool = False  # the order of its stock


LEVELS = {
    1: Level("Snail", "In no hurry at all, and misses a lot.", 3600, 2400, 85, 0),
    2: Level("Tortoise", "Slow and steady. Plays whatever fits.", 2950, 2000, 87, 0),
    3: Level("Panda", "Knows the game, but is easily distracted.", 2400, 1650, 89, 0),
    4: Level("Penguin", "Thinks before filling a work pile.", 1980, 1350, 91, 1),
    5: Level("Frog", "Hops from the waste to the nertz card.", 1620, 1050, 93, 2),
    6: Level("Rabbit", "As quick as the best player in the family.", 1300, 820, 95, 2),
    7: Level("Cat", "Keeps an eye on your nertz card, and on the score.", 1030, 630, 97, 3, shrewd=True),
    8: Level("Owl", "Remembers every card in its stock.", 810, 480, 98, 3, shrewd=True, remembers=True),
    9: Level("Fox", "Plans four moves ahead and rarely blinks.", 640, 360, 99, 4, shrewd=True, remembers=True),
    10: Level("Cheetah", "Misses nothing. Good luck.", 500, 260, 100, 4, shrewd=True, remembers=True),
}
TOP_LEVEL = max(LEVELS)
