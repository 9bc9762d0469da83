"""The part of an event's page that is the same for everybody, as HTML, for the page and for its socket alike."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.core.cache import cache
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from redis.exceptions import RedisError

from events.models import Event, Pace
from events.services.overview import Overview, StageRow, overview
from events.standings import knockout_plan

BOARD = "event-board"  # the id of the whole
MOST_FOLDED_TABLES = 48  # with more, the earlier stages are links to pages of their own
CROWD = 24  # entrants
SHARED_S = 3


@dataclass(frozen=True)
class Board:
    html: SafeString
    pieces: dict[str, SafeString]  # each table and the standings, by id
    frame: str  # all but the pieces

    def changes_since(self, shown: "Board | None") -> dict[str, SafeString]:
        """By id, the elements to replace on a page that shows the other board."""
        if shown is None or shown.frame != self.frame:
            return {BOARD: self.html}
        return {name: html for name, html in self.pieces.items() if shown.pieces[name] != html}


def board_for_page(event: Event) -> SafeString:
    """A crowd that opens the page together shares one rendering, which each page's socket then brings up to date."""
    key = f"event-board:{event.id}:{get_language()}"
    with suppress(RedisError):
        if shared := cache.get(key):
            return SafeString(shared)
    whole = overview(event)
    html = render_board(whole).html
    if len(whole.entries) > CROWD:
        with suppress(RedisError):
            cache.set(key, html, SHARED_S)
    return html


def render_board(whole: Overview) -> Board:
    event = whole.event
    seated = [row for row in whole.stages if row.tables]
    folds = event.is_knockout or sum(len(row.tables) for row in seated[:-1]) <= MOST_FOLDED_TABLES
    on_show = None if event.is_over else next((row for row in seated if row is whole.current), None)
    context: dict[str, Any] = {
        "club": event.club,
        "event": event,
        "whole": whole,
        "current": whole.current,
        "seated": seated,
        "on_show": on_show,
        "other_stages": [row for row in whole.stages if row is not on_show and _is_worth_listing(event, row)],
        "folds": folds,
        "planned": _stages_to_come(whole, seated) if event.is_knockout else [],
        "moment": _moment(whole),
    }
    pieces = {
        f"table-{row.table.pk}": render_to_string("events/board/table.html", {"row": row})
        for stage in (seated if folds else filter(None, [on_show]))
        for row in stage.tables
    }
    if any(row.table.is_finished for stage in seated for row in stage.tables):
        pieces["standings"] = render_to_string("events/board/standings.html", context)
    html = render_to_string("events/board/board.html", context | {"pieces": pieces})
    frame = render_to_string("events/board/board.html", context | {"pieces": {name: name for name in pieces}})
    return Board(html, pieces, frame)


def _is_worth_listing(event: Event, row: StageRow) -> bool:
    return bool(row.tables or (row.stage.starts_at and event.pace == Pace.TIMETABLE and not event.is_over))


def _stages_to_come(whole: Overview, seated: list[StageRow]) -> list[tuple[int, list[int]]]:
    """A knockout's stages that have no tables yet, each with its number and its tables' sizes, if everybody comes."""
    if whole.event.is_over or not seated or seated[-1].is_final:
        return []
    last = seated[-1]
    going_on = sum(
        sum(row.seat.through for row in table.seats) if table.table.is_finished else (len(table.seats) + 1) // 2
        for table in last.tables
    )
    plan = knockout_plan(going_on, whole.event.table_size) if going_on > 1 else []
    return list(enumerate(plan, last.stage.number + 1))


def _moment(whole: Overview) -> str:
    """Changes whenever what a reader can do, or is waiting for, may have changed for everybody."""
    stage = whole.current.stage if whole.current else None
    facts = [stage.number, stage.state, stage.starts_at, stage.closes_at, stage.alone_id] if stage else []
    is_full = len(whole.standings) >= whole.event.max_entrants
    return " ".join(map(str, [whole.event.state, is_full, *facts]))
