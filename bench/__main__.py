"""The load benchmark. Progress goes to standard error, and the figures to standard output."""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from bench import crowd, memory, seating, storage, tables
from bench.plot import plot
from bench.servers import Figures, running
from bench.stock import compare


def cpu(options: argparse.Namespace) -> Figures:
    runs = tables.cpu_per_move(options.quick)
    return {"cpu_us_per_move": {name: figures["cpu_us_per_move"] for name, figures in runs.items()}}


def capacity(options: argparse.Namespace) -> Figures:
    curves = tables.capacity()
    if options.plot:
        options.plot.write_text(plot(curves))
    return {"most_tables": {name: tables.most_tables(curve) for name, curve in curves.items()}}


def in_own_process(name: str) -> Figures:
    """For those that set Django up in their own way."""
    printed = subprocess.run([sys.executable, "-m", f"bench.{name}"], stdout=subprocess.PIPE, text=True, check=True)
    return {name: json.loads(printed.stdout)}


def archiving(options: argparse.Namespace) -> Figures:
    with running("nertz") as server:
        assert server.site
        code = "import json; from bench.archiving import measure; print(json.dumps(measure()))"
        return {"archiving": json.loads(server.site.shell(code))}


PARTS: dict[str, Callable[[argparse.Namespace], Figures]] = {
    "cpu": cpu,
    "capacity": capacity,
    "growth": lambda _: {"cpu_us_per_move_with": tables.growth()},
    "pairs": lambda _: {"cpu_us_per_move_with_pairs": tables.pairs()},
    "memory": lambda _: {"kb_a_table": memory.per_table(), "kb_after_1000_tables": memory.after_many_tables()},
    "crowd": lambda _: {"moves_beside_pages": crowd.moves_beside_pages()},
    "crowds": lambda _: in_own_process("crowds"),
    "stock": lambda _: {"socket": compare.socket(), "static_files": compare.static_files()},
    "disk": lambda _: {"waiting_for_the_disk": storage.disk()},
    "redis_pipe": lambda _: {"redis_clients": storage.redis_pipe()},
    "bots": lambda _: in_own_process("bots"),
    "pages": lambda _: in_own_process("pages"),
    "archiving": archiving,
    "seating": lambda _: {"seating": seating.measure()},
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only CPU per move, over 8 seconds")
    parser.add_argument("--json", action="store_true", help="print the figures as one line of JSON")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), help="measure only these")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw delay against tables, as SVG")
    options = parser.parse_args()
    figures: Figures = {}
    for part in ["cpu"] if options.quick else options.only:
        measured = PARTS[part](options)
        print(measured, file=sys.stderr)
        figures |= measured
    print(json.dumps(figures, indent=None if options.json else 2))


main()
