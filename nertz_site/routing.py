"""Every socket's address."""

from events import consumers as events
from games.consumers import routing as games

socket_patterns = [*games.socket_patterns, *events.socket_patterns]
