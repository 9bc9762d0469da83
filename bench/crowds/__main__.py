"""Crowds that arrive at once, beside tables that are already playing. Prints the figures as JSON."""

import argparse
import asyncio
import json
import sys

from bench.crowds.scenes import SCENES
from bench.crowds.stage import staged
from bench.servers import Figures, allow_many_files

MODES = ["standalone", "full"]


async def measure(mode: str, names: list[str]) -> Figures:
    figures = {}
    async with staged(mode) as stage:
        for name in filter(names.__contains__, SCENES):
            await stage.tables()
            measured = await SCENES[name](stage)
            figures[name] = {"playing": await stage.tables()} | measured
            print(mode, name, figures[name], file=sys.stderr)
            await stage.clear()
            await asyncio.sleep(1)  # for its sockets to close
    return figures


parser = argparse.ArgumentParser(prog="python -m bench.crowds", description=__doc__)
parser.add_argument("--only", nargs="+", choices=SCENES, default=list(SCENES), help="only these crowds")
parser.add_argument("--mode", nargs="+", choices=MODES, default=MODES, help="only in this mode")
options = parser.parse_args()
allow_many_files()
print(json.dumps({mode: asyncio.run(measure(mode, options.only)) for mode in options.mode}))
