from clubs.scope import club_scope
from games.bots.profile import Profile
from games.engine.rules import PRESETS
from games.live.deadlines import ABANDON_MS, MINUTE
from games.services.tables import open_table
from nertz_site.demo.sample import Sample


def fill_lobby(sample: Sample) -> str:
    """Real tables, so they close themselves like any that nobody attends."""
    club, players = next(iter(sample.members.items()))
    with club_scope(club):
        open_table(club, *players[:2], size=4, public=True)
        open_table(club, players[2], rules=PRESETS["Relaxed"], bots=[Profile(2), Profile(4)], size=6, public=True)
    return f"2 open tables, which stay in the lobby for {ABANDON_MS // MINUTE} minutes"
