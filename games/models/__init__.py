from games.models import challenges, chat, inbox, ladder, ranked, statistics  # noqa: F401
from games.models.matches import Match, Player, Round
from games.models.tables import Kind, Table, TableSeat

__all__ = ["Kind", "Match", "Player", "Round", "Table", "TableSeat"]
