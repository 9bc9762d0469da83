from datetime import datetime, timedelta

from clubs.models import Club
from games.bots.profile import Profile
from games.engine.rules import PRESETS, Rules
from games.services import ladder
from games.services.casual import CASUAL
from games.services.club_rules import ranked_rules
from games.services.ranked.queue import RANKED
from games.services.simulated import simulate, store
from games.services.tables import Setup
from nertz_site.demo.sample import DAYS, Sample

CASUAL_RULES = [PRESETS["Sprint"], PRESETS["Sprint"], Rules(target=25), Rules(flip=1, target=30), PRESETS["Classic"]]
# Of every ten matches, which club has each: its place in `Sample.members`.
CLUB_TURNS = [0, 1, 0, 0, 1, 0, 2, 0, 1, 0]
RANKED_SHARE = 0.75


def fill_matches(sample: Sample) -> str:
    """Oldest first, as they would have come."""
    clubs = list(sample.members)
    for number in range(sample.size):
        club = clubs[CLUB_TURNS[number % len(CLUB_TURNS)]]
        days_ago = DAYS * ((sample.size - number - sample.chance.random()) / sample.size) ** 1.5
        _play(sample, club, sample.now - timedelta(days=days_ago, hours=2))
    return f"{sample.size} simulated matches, over the last {DAYS} days"


def _play(sample: Sample, club: Club, when: datetime) -> None:
    chance = sample.chance
    ranked = club.listed and chance.random() < RANKED_SHARE
    people = chance.sample(sample.members[club], chance.choice([3, 4, 4] if ranked else [1, 2, 3, 4]))
    players = {user: Profile(sample.levels[user]) for user in people}
    bots = [] if ranked else [Profile(chance.randint(3, 6)) for _ in range(3 - len(people))]
    rules = ranked_rules(club) if ranked else chance.choice(CASUAL_RULES)
    setup = Setup(rules=rules, bots=bots, seed=sample.seed())
    store(club, simulate(RANKED if ranked else CASUAL, players, setup, when), public=not ranked)


def fill_ladder(sample: Sample) -> str:
    club, players = next(iter(sample.members.items()))
    climbs = [(user, rung) for rung in (1, 2, 3) for user in players[: 4 - rung]]
    for number, (user, rung) in enumerate(climbs):
        when = sample.now - timedelta(minutes=100 - 10 * number)
        setup = Setup(rules=ladder.RULES, bots=[Profile(rung)] * ladder.OPPONENTS, seed=sample.seed())
        store(club, simulate(ladder.LADDER, {user: Profile(sample.levels[user])}, setup, when))
    return f"{len(climbs)} ladder matches"
