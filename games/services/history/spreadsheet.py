"""A player's matches as CSV."""

import csv
import io
import re
from collections.abc import Iterable
from datetime import UTC

from games.services.history.matches import Summary

HEADINGS = [
    "Finished (UTC)", "Club", "Kind", "Rules", "Result", "Place", "Seats", "Points", "Rating", "Rating change",
    "Opponents", "Link",
]  # fmt: skip
# A spreadsheet runs a cell that starts with one of these signs. Some also start a cell at a semicolon or a tab.
FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")


def as_text(cell: object) -> object:
    return FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell


def write_csv(summaries: Iterable[Summary], site_url: str) -> bytes:
    """The byte-order mark tells Excel that this is UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([HEADINGS, *(map(as_text, _row(summary, site_url)) for summary in summaries)])
    return text.getvalue().encode("utf-8-sig")


def _row(summary: Summary, site_url: str) -> list[object]:
    match, own = summary.match, summary.own
    assert own and match.finished_at
    rating = [own.ranked.value, own.ranked.change] if own.ranked and own.ranked.rated else [None, None]
    return [
        f"{match.finished_at.astimezone(UTC):%Y-%m-%d %H:%M:%S}",
        match.club.name,
        match.kind,
        summary.rules_name,
        "void" if summary.void else summary.result,
        own.player.place,
        len(summary.lines),
        own.player.total,
        *rating,
        ", ".join(f"{line.player} ({line.player.total})" for line in summary.lines if line is not own),
        site_url + match.url,
    ]
