from clubs.scope import club_scope
from games.bots.profile import Profile
from games.engine.rules import PRESETS
from games.live.deadlines import ABANDON_MS, MINUTE
from games.services.casual import CASUAL
from games.services.tables import Setup, open_table
from nertz_site.demo.sample import Sample


def fill_lobby(sample: Sample) -> str:
    """Real tables, so they close themselves like any that nobody attends."""
    club, players = next(iter(sample.members.items()))
    with club_scope(club):
        open_table(club, CASUAL, players[:2], Setup(size=4), public=True)
        relaxed = Setup(rules=PRESETS["Relaxed"], bots=[Profile(2), Profile(4)], size=6)
        open_table(club, CASUAL, [players[2]], relaxed, public=True)
    return f"2 open tables, which stay in the lobby for {ABANDON_MS // MINUTE} minutes"
