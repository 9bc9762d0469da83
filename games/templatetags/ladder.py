from typing import Any

from django import template
from django.templatetags.static import static
from django.utils.html import format_html

from accounts.models import User
from clubs.models import Club
from games.bots.levels import LEVELS, TOP_LEVEL
from games.live.verdict import Result
from games.models import Match, Table
from games.services import ladder

register = template.Library()


@register.simple_tag
def bot_face(level: int, size: int = 40) -> str:
    source = static(f"games/faces/{level}.svg")
    return format_html('<img class="face" src="{}" alt="" width="{size}" height="{size}">', source, size=size)


@register.inclusion_tag("games/ladder/progress.html")
def ladder_progress(club: Club, player: User) -> dict[str, Any]:
    """For a player's page."""
    climb = ladder.climb_of(player)
    return {"club": club, "climb": climb, "top": TOP_LEVEL, "beaten": LEVELS.get(climb.level) if climb else None}


@register.simple_tag
def ladder_result(table: Table, match: Match | None) -> dict[str, Any]:
    level = ladder.rung_of(table)
    won = bool(match and match.participants.filter(result=Result.WON).exists())
    return {"level": level, "name": LEVELS[level].name, "won": won, "next": LEVELS.get(level + 1)}
