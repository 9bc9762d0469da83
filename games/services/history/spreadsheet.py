"""A player's matches as CSV."""

import csv
import io
import re
from collections.abc import Iterable
from datetime import UTC

from django.db.models import QuerySet

from games.engine.rules import name_of
from games.models import Match
from games.services.history.matches import Summary

ROWS_A_FILE = 10_000
HEADINGS = [
    "Finished (UTC)", "Club", "Kind", "Rules", "Result", "Place", "Seats", "Points", "Rating", "Rating change",
    "Opponents", "Link", "Out of", "Partner", "Entered by hand",
]  # fmt: skip
# A spreadsheet runs a cell that starts with one of these signs. Some also start a cell at a semicolon or a tab.
FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")


def as_text(cell: object) -> object:
    return FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell


def later_parts(matches: QuerySet[Match]) -> list[int]:
    """For each file after the first that these matches need, the id of the match that it starts before."""
    starts: list[int] = []
    while len(ids := matches.values_list("id", flat=True)[ROWS_A_FILE - 1 : ROWS_A_FILE + 1]) == 2:
        starts.append(ids[0])
        matches = matches.filter(id__lt=ids[0])
    return starts


def write_csv(summaries: Iterable[Summary], site_url: str) -> bytes:
    """The byte-order mark tells Excel that this is UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([HEADINGS, *(map(as_text, _row(summary, site_url)) for summary in summaries)])
    return text.getvalue().encode("utf-8-sig")


def _row(summary: Summary, site_url: str) -> list[object]:
    match, own = summary.match, summary.own
    assert own and match.finished_at
    rating = [own.rating.value, own.rating.change] if own.rating else [None, None]
    return [
        f"{match.finished_at.astimezone(UTC):%Y-%m-%d %H:%M:%S}",
        match.club.name,
        match.kind_name,
        name_of(match.rules, match.fixed_rounds),
        own.result,
        own.seat.place,
        len(summary.seats),
        own.seat.total,
        *rating,
        ", ".join(f"{seat} ({seat.total})" for seat in summary.seats if seat != own.seat),
        site_url + match.url,
        match.placed or None,
        next((str(one) for one in own.seat.participants.all() if one != own), None),
        "yes" if match.kind.entered_at else "no",
    ]
