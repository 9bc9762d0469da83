import json
import sys
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from accounts.text import clean_line
from games.engine.record import MAX_BYTES, Record, RecordError, read_record
from games.engine.replay import outcome


class Command(BaseCommand):
    help = "Plays a match record through, and prints its scores."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--json", action="store_true", help="print the whole outcome, as JSON")

    def handle(self, *args: Any, file: Path, **options: Any) -> str:
        try:
            with file.open("rb") as stream:
                record = read_record(stream.read(MAX_BYTES + 1))
            result = outcome(record)
        except (OSError, RecordError) as error:
            self.stderr.write(f"{clean_line(str(file))}: {error.strerror if isinstance(error, OSError) else error}")
            sys.exit(1)
        return json.dumps(result) if options["json"] else score_sheet(record, result)


def score_sheet(record: Record, result: dict[str, Any]) -> str:
    names = [clean_line(seat.name[:40]) or f"Seat {index + 1}" for index, seat in enumerate(record.seats)]

    def line(label: object, cells: list[Any], note: str = "") -> str:
        columns = (f"{cell:>{max(len(name), 4)}}" for cell, name in zip(cells, names, strict=True))
        return "  ".join([f"{label:<5}", *columns, note]).rstrip()

    def ending(round: dict[str, Any]) -> str:
        return {"stalled": "stalled", "open": "unfinished"}.get(round["end"]) or f"{names[round['caller']]} called"

    def scores(round: dict[str, Any]) -> list[int | str]:
        return [score if hand else "-" for score, hand in zip(round["scores"], round["hands"], strict=True)]

    rounds = [line(number, scores(round), ending(round)) for number, round in enumerate(result["rounds"], 1)]
    verdict = "no winner yet" if result["winner"] is None else f"{names[result['winner']]} wins"
    return "\n".join([line("Round", names), *rounds, line("Total", result["totals"], verdict)])
