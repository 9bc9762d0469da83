import json
import re
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from games.bots.levels import TOP_LEVEL
from games.bots.profile import Profile
from games.engine import scoring
from games.engine.record import write_record
from games.engine.rules import CLASSIC, MAX_SEATS, MIN_SEATS, PRESETS, Rules, name_of
from games.live.history import history
from games.live.remote_seats import Line
from games.live.simulation import Distance, cast_of, play_round, steps
from games.live.tally import Tally, standard_error

DEFAULT_ROUNDS, MAX_ROUNDS = 100, 1_000_000
MAX_ROUND_TRIP_MS = 2000


def seats(text: str) -> list[Profile]:
    levels = text.replace(",", " ").split()
    if not MIN_SEATS <= len(levels) <= MAX_SEATS:
        raise ArgumentTypeError(f"give {MIN_SEATS} to {MAX_SEATS} levels, such as 3,3,7,7")
    try:
        return [Profile(int(level)) for level in levels]
    except ValueError:
        raise ArgumentTypeError(f"each level must be a number from 1 to {TOP_LEVEL}, not {text!r}") from None


def preset(text: str) -> Rules:
    def key(name: str) -> str:
        return re.sub(r"[\W_]", "", name).casefold()

    if rules := next((rules for name, rules in PRESETS.items() if key(name) == key(text)), None):
        return rules
    raise ArgumentTypeError(f"{text!r} is not one of {', '.join(PRESETS)}")


def round_count(text: str) -> int:
    if not 1 <= int(text) <= MAX_ROUNDS:
        raise ArgumentTypeError(f"must be from 1 to {MAX_ROUNDS}")
    return int(text)


def round_trips(text: str) -> list[Line]:
    times = [int(ms) for ms in text.replace(",", " ").split()]
    if not all(0 <= ms <= MAX_ROUND_TRIP_MS for ms in times):
        raise ArgumentTypeError(f"each must be from 0 to {MAX_ROUND_TRIP_MS} milliseconds")
    return [Line(ms) for ms in times]


class Command(BaseCommand):
    help = "Lets bots play at the real table on a virtual clock. The same seed gives the same result."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--seats", type=seats, required=True, help="a level for each seat, such as 3,3,7,7")
        parser.add_argument("--preset", type=preset, default=CLASSIC, metavar="NAME", help=", ".join(PRESETS))
        parser.add_argument("--seed", default="0", metavar="S", help="any text (default: 0)")
        parser.add_argument(
            "--round-trips", type=round_trips, default=(), metavar="MS", help="a delay for each seat, such as 20,170"
        )
        parser.add_argument("--evened", action="store_true", help="even the delays out, as ranked play does")
        parser.add_argument("--json", action="store_true", help="print the figures as JSON")
        length = parser.add_mutually_exclusive_group()
        length.add_argument("--rounds", type=round_count, metavar="N", help=f"separate rounds ({DEFAULT_ROUNDS})")
        length.add_argument("--record", type=Path, metavar="FILE", help="play one match, and write its record")

    def handle(self, *, seats: list[Profile], preset: Rules, seed: str, record: Path | None, **options: Any) -> None:
        distance = Distance(options["round_trips"], options["evened"])
        if distance.lines and len(distance.lines) != len(seats):
            raise CommandError(f"{len(seats)} seats need {len(seats)} round trips, not {len(distance.lines)}")
        if record:
            tally = _match(seats, preset, seed, distance, record)
        else:
            tally = _rounds(seats, preset, seed, distance, options["rounds"] or DEFAULT_ROUNDS)
        if options["json"]:
            figures = {name: getattr(tally, name) for name in ("mean_scores", "median_round_s", "stalled")}
            self.stdout.write(json.dumps(figures))
            return
        self.stdout.write(_report(tally, seats, preset))
        if record and (winner := scoring.winner(preset, tally.results)) is not None:
            name, total = cast_of(seats)[winner].person.name, sum(tally.points(winner))
            self.stdout.write(f"{name} won with {total} points. The record is in {record}")


def _progress(total: int | None = None) -> "tqdm[Any]":
    return tqdm(total=total, unit=" rounds", leave=False, disable=None)  # None: only on a terminal


def _rounds(seats: Sequence[Profile], rules: Rules, seed: str, distance: Distance, count: int) -> Tally:
    tally = Tally()
    with _progress(count) as progress:
        for number in range(count):
            table = play_round(seats, rules, f"{seed}/{number}", distance=distance)
            tally.add(table.results[0], table.t)
            progress.update()
    return tally


def _match(seats: Sequence[Profile], rules: Rules, seed: str, distance: Distance, path: Path) -> Tally:
    tally, log = Tally(), []
    with _progress() as progress:
        for entry, table in steps(cast_of(seats), rules, seed, distance=distance):
            log.append(entry)
            if len(table.results) > len(tally.results):
                tally.add(table.results[-1], table.t)
                progress.update()
    try:
        path.write_bytes(write_record(history(log).record()))
    except OSError as error:
        raise CommandError(f"cannot write {path}: {error.strerror}") from None
    return tally


def _report(tally: Tally, seats: Sequence[Profile], rules: Rules) -> str:
    lines = [f"{'Seat':<6}{'Bot':<18}{'Level':>5}{'Points a round':>17}{'±':>7}{'Calls':>8}"]
    for seat, (actor, mean) in enumerate(zip(cast_of(seats), tally.mean_scores, strict=True)):
        error = standard_error(tally.points(seat))
        figures = f"{mean:>17.2f}{'' if error is None else f'{error:.2f}':>7}{tally.calls(seat):>8.0%}"
        lines.append(f"{seat:<6}{actor.person.name:<18}{actor.profile.level:>5}{figures}")
    count = len(tally.results)
    rounds = f"{count} round{'s' * (count > 1)} of {name_of(rules)}"
    return "\n".join([*lines, "", f"{rounds}: median {tally.median_round_s:.1f} s, {tally.stalled:.1%} stalled."])
