"""What is copied into a report, since chat expires and names change. People are kept by id, and named when shown."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Case, When
from django.utils import timezone

from accounts.models import User
from clubs.models import Club, Sanction
from clubs.scope import all_clubs
from events.models import Event
from games.models import MatchSeat, Table
from games.models.chat import Message, Phrase
from moderation.models import Report
from pads.models import Pad

LINES_BEFORE, LINES_AFTER = 20, 5
SANCTIONS_QUOTED = 20
KEPT_DAYS = 180  # after the case is closed


def gather(club: Club, subject: User | None, table: Table | None, message: Message | None) -> dict[str, Any]:
    if subject is None:
        return {"name": club.name, "description": club.description, "notice": club.notice}
    if table is None:
        return {"name": subject.username}
    chat = {"chat": chat_around(table, message), "message": message.pk if message else None}
    room = {"room": table.room.name} if table.room and table.room.named_by == subject else {}
    return {"name": subject.username, "match": match_at(table), **chat, **room}


def names_on(pad: Pad) -> dict[str, Any]:
    return {"pad": {"id": pad.id, "names": [str(seat) for seat in pad.seats.all()]}}


def text_of(event: Event) -> dict[str, Any]:
    names = list(event.entries.exclude(name="").values_list("name", flat=True))
    return {"event": {"id": event.id, "title": event.title, "description": event.description, "names": names}}


def sanctions(reporter: User, subject: User | None, reported: Sanction | None) -> dict[str, Any]:
    """What a reported club's staff, or one of them, wrote in sanctions. The reporter's own come first."""
    written = Sanction.objects.filter(by=subject) if subject else Sanction.objects.all()
    first = Case(When(pk=reported.pk if reported else 0, then=0), When(user=reporter, then=1), default=2)
    lines = [
        {
            "user": sanction.user_id,
            "by": sanction.by_id,
            "kind": sanction.get_kind_display(),
            "reason": sanction.reason_with(sanction.reason),
            "answer": sanction.appeal.answer if hasattr(sanction, "appeal") else "",
            "at": sanction.created.isoformat(),
            "reported": sanction == reported,
        }
        for sanction in written.select_related("appeal").order_by(first, "-id")[:SANCTIONS_QUOTED]
    ]
    return {"sanctions": lines} if lines else {}


def chat_around(table: Table, message: Message | None) -> list[dict[str, Any]]:
    newest_first = table.messages.order_by("-id")
    if message:
        earlier = newest_first.filter(id__lte=message.id)[: LINES_BEFORE + 1]
        lines = [*reversed(earlier), *table.messages.filter(id__gt=message.id).order_by("id")[:LINES_AFTER]]
    else:
        lines = [*reversed(newest_first[: LINES_BEFORE + LINES_AFTER])]
    return [
        {"id": line.id, "user": line.author_id, "words": line.words, "at": line.created_at.isoformat()}
        for line in lines
    ]


def match_at(table: Table) -> dict[str, Any]:
    totals = dict(MatchSeat.objects.filter(match__table=table).values_list("index", "total"))
    seats = [
        {"user": seat.user_id, "bot": seat.bot_name, "total": totals.get(seat.index, 0)} for seat in table.seats.all()
    ]
    return {"kind": table.kind_name, "rounds": table.rounds_played, "seats": seats}


def with_names(reports: list[Report]) -> list[Report]:
    """Readies the evidence for a page, in two queries. These reports must not be saved afterwards."""
    lines = [line for report in reports for line in report.evidence.get("chat", ())]
    seats = [seat for report in reports for seat in report.evidence.get("match", {}).get("seats", ())]
    quoted = [line for report in reports for line in report.evidence.get("sanctions", ())]
    ids = {row.get(key) for row in lines + seats + quoted for key in ("user", "by")} - {None}
    users = {
        user.pk: user.merged_into or user for user in User.objects.filter(pk__in=ids).select_related("merged_into")
    }
    removed = dict(Message.objects.filter(id__in={line["id"] for line in lines}).values_list("id", "removed"))
    for row in lines + seats + quoted:
        row["name"] = str(users.get(row["user"]) or row.get("bot") or "A guest")
        row["user"] = users[row["user"]].pk if row["user"] in users else None
    for line in lines:
        line |= {"at": datetime.fromisoformat(line["at"]), "removed": removed.get(line["id"])}
        line["is_phrase"] = line["words"] in Phrase.labels
    for line in quoted:
        line |= {"at": datetime.fromisoformat(line["at"]), "by": users.get(line["by"])}
    return reports


def erase_old() -> None:
    with all_clubs():
        old = Report.objects.filter(case__closed_at__lt=timezone.now() - timedelta(days=KEPT_DAYS))
        old.exclude(evidence={}, note="").update(evidence={}, note="")
