"""A real worker with a stopwatch on its bots. For each line on standard input it prints its figures since the last."""

import json
import os
import sys
import threading
import time
from collections.abc import Callable
from statistics import quantiles
from typing import Any

import django

from games.live.bot_seats import BotSeats
from games.live.decide import Decision, Proposal
from games.live.replica import Replica


class Stopwatch:
    def __init__(self) -> None:
        self._due: dict[Proposal, int] = {}
        self.reset()

    def reset(self) -> None:
        self.late_ms: list[int] = []
        self.choosing_s, self.cpu_s = 0.0, time.process_time()

    def attach(self) -> None:
        act, submit = self._timed(BotSeats.act), Replica.submit

        def noting_when_due(bots: BotSeats, now: int) -> list[Proposal]:
            due, proposals = bots.due() or now, act(bots, now)
            self._due |= dict.fromkeys(proposals, due)
            return proposals

        async def noting_when_logged(replica: Replica, proposal: Proposal) -> Decision:
            decision = await submit(replica, proposal)
            if due := self._due.pop(proposal, None):
                self.late_ms.append(replica.now() - due)
            return decision

        setattr(BotSeats, "see", self._timed(BotSeats.see))  # noqa: B010
        setattr(BotSeats, "act", noting_when_due)  # noqa: B010
        setattr(Replica, "submit", noting_when_logged)  # noqa: B010

    def figures(self) -> dict[str, float]:
        moves, cpu_s = len(self.late_ms), time.process_time() - self.cpu_s
        if moves < 2:
            return {"moves": moves}
        percentiles = quantiles(self.late_ms, n=100)
        return {
            "moves": moves,
            "late_ms_p50": round(percentiles[49]),
            "late_ms_p95": round(percentiles[94]),
            "choice_us": round(self.choosing_s / moves * 1e6),
            "delivery_us": round((cpu_s - self.choosing_s) / moves * 1e6),
        }

    def _timed(self, method: Callable[..., Any]) -> Callable[..., Any]:
        def timed(*args: Any) -> Any:
            started = time.thread_time()
            result = method(*args)
            self.choosing_s += time.thread_time() - started
            return result

        return timed


def answer(stopwatch: Stopwatch) -> None:
    for _ in sys.stdin:
        print(json.dumps(stopwatch.figures()), file=sys.__stdout__, flush=True)
        stopwatch.reset()
    os._exit(0)  # whoever started it has gone


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "nertz_site.settings"
    django.setup()
    from nertz_site.serving.background import run_worker

    stopwatch = Stopwatch()
    stopwatch.attach()
    threading.Thread(target=answer, args=[stopwatch], daemon=True).start()
    run_worker()
