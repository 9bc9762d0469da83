"""An event's standings and results, for other programs."""

import csv
import io
from fractions import Fraction
from typing import Any

from events.services.overview import Overview, SeatRow, StageRow, StandingRow, TableRow
from games.services.history.spreadsheet import as_text

HEADINGS = ["Place", "Name", "Points", "Card points per round"]
STAGE_HEADINGS = ["table", "place", "points", "card points"]


def results(whole: Overview, title: str, site_url: str) -> dict[str, Any]:
    event = whole.event
    return {
        "id": event.id,
        "title": title,
        "url": site_url + event.url,
        "format": event.format,
        "way": event.way,
        "state": event.state,
        "starts_at": event.starts_at,
        "standings": [_standing(row) for row in whole.standings],
        "stages": [_stage(row, site_url) for row in whole.stages],
    }


def write_csv(whole: Overview) -> bytes:
    """A row for each entrant, with four columns for each stage. The byte-order mark tells Excel that this is UTF-8."""
    headings = HEADINGS + [f"Stage {row.stage.number} {what}" for row in whole.stages for what in STAGE_HEADINGS]
    table_numbers = {row.table.pk: row.table.number for stage in whole.stages for row in stage.tables}
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(headings)
    for row in whole.standings:
        cells = [row.place, str(row.entry), _number(row.points), _number(round(row.per_round, 2))]
        for at in row.by_stage:
            cells += (
                [table_numbers[at.seat.table_id], at.seat.place, _number(at.points), at.seat.card_points]
                if at
                else [None] * len(STAGE_HEADINGS)
            )
        writer.writerow(map(as_text, cells))
    return text.getvalue().encode("utf-8-sig")


def _standing(row: StandingRow) -> dict[str, Any]:
    return {
        "place": row.place,
        "name": str(row.entry),
        "points": _number(row.points),
        "card_points_per_round": _number(round(row.per_round, 2)),
        "played": row.played,
        "state": row.entry.state,
    }


def _stage(row: StageRow, site_url: str) -> dict[str, Any]:
    return {
        "number": row.stage.number,
        "state": row.stage.state,
        "starts_at": row.stage.starts_at,
        "tables": [_table(table, site_url) for table in row.tables],
    }


def _table(row: TableRow, site_url: str) -> dict[str, Any]:
    return {
        "number": row.table.number,
        "state": row.table.state,
        "real_cards": row.table.real_cards,
        "corrected": row.table.corrected,
        "url": row.url and site_url + row.url,
        "players": [_player(seat) for seat in row.seats],
    }


def _player(row: SeatRow) -> dict[str, Any]:
    return {
        "name": str(row.entry),
        "place": row.seat.place,
        "points": _number(row.points),
        "card_points": row.seat.card_points,
        "no_show": row.no_show,
    }


def _number(value: Fraction | None) -> float | None:
    if value is None:
        return None
    return int(value) if value.denominator == 1 else float(value)
