from games.models import challenges, chat, inbox, ladder, progress, ranked, ranked_hour, standings, statistics  # noqa: F401
from games.models.matches import Match, MatchSeat, OwnRound, Participant, Round
from games.models.rooms import Room, RoomMember
from games.models.tables import Table, TableSeat

__all__ = ["Match", "MatchSeat", "OwnRound", "Participant", "Room", "RoomMember", "Round", "Table", "TableSeat"]
