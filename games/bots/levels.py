"""The ten levels."""

from msgspec import Struct


class Level(Struct, frozen=True):
    name: str
    motto: str
    pace_ms: int  # about how long an action takes
    reaction_ms: int  # how late it sees the foundations and the other seats
    attention: int  # the percentage of looks at which it notices what it could play
    foresight: int  # how many moves it plans; with none it plays whatever fits
    shrewd: bool = False  # watches the others' nertz cards and the totals
    remembers: bool = False  # the order of its stock


LEVELS = {
    1: Level("Snail", "In no hurry at all, and misses a lot.", 3800, 2400, 80, 2),
    2: Level("Tortoise", "Slow and steady, and often too late.", 3100, 2000, 83, 2),
    3: Level("Panda", "Knows the game, but is easily distracted.", 2500, 1650, 86, 2),
    4: Level("Penguin", "Keeps up at the kitchen table.", 2000, 1350, 89, 2),
    5: Level("Frog", "Hops from the waste to the nertz card.", 1620, 1050, 92, 3),
    6: Level("Rabbit", "As quick as the best player in the family.", 1300, 820, 94, 3),
    7: Level("Cat", "Keeps an eye on your nertz card, and on the score.", 1030, 630, 96, 3, shrewd=True),
    8: Level("Owl", "Remembers every card in its stock.", 810, 480, 98, 3, shrewd=True, remembers=True),
    9: Level("Fox", "Plans four moves ahead and rarely blinks.", 640, 360, 99, 4, shrewd=True, remembers=True),
    10: Level("Cheetah", "Misses nothing. Good luck.", 500, 260, 100, 4, shrewd=True, remembers=True),
}
TOP_LEVEL = max(LEVELS)
