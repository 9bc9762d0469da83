"""Whether pages cost the same on a large site as on one a tenth of its size, with a tenth of the viewer's history."""

import argparse
import json
import os
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from statistics import median
from typing import Any

import django
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from tqdm import tqdm

from tests.harness.services import PostgresCluster

PLAYERS = 100_000
ALLOWED_RATIO = 3
ALLOWED_PERSONAL_RATIO = 2  # for the home page and a player's page
TURNS, REQUESTS_A_TURN = 5, 5


def measure(quick: bool = False) -> dict[str, Any]:
    """Each page's median time and queries at both sizes. `quick` makes both sites a tenth as large."""
    players = PLAYERS // 10 if quick else PLAYERS
    cluster = PostgresCluster().start()
    try:
        # Django is set up once in a process, and the caller may have its own.
        with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("spawn")) as pool:
            urls = {size: cluster.create_database() for size in (players // 10, players)}
            return pool.submit(_fill_and_time, folder, urls).result()
    finally:
        cluster.remove()


def _fill_and_time(folder: str, urls: dict[int, str]) -> dict[str, Any]:
    for name in [name for name in os.environ if name.startswith("NERTZ_") or name == "REDIS_URL"]:
        del os.environ[name]
    os.environ.update(DJANGO_SETTINGS_MODULE="nertz_site.settings", NERTZ_DATA_DIR=folder, DATABASE_URL=urls[min(urls)])
    django.setup()
    from bench import large_club  # Its models need the set-up.

    del connection.settings_dict["OPTIONS"]["pool"]  # A pool is tied to one database.
    sites = {}
    for size, url in tqdm(urls.items(), "Filling", leave=False, disable=None):
        _use(url)
        client = Client(SERVER_NAME="localhost")
        client.force_login(large_club.fill(size))
        sites[size] = client, large_club.pages(size)

    times: dict[tuple[str, int], list[float]] = {}
    queries = {}
    for _ in tqdm(range(TURNS), "Timing", leave=False, disable=None):
        for size, (client, pages) in sites.items():  # in turns, so that a busy machine slows both alike
            _use(urls[size])
            for name, path in pages.items():
                large_club.bring_online(size)  # each time, since it expires
                with CaptureQueriesContext(connection) as made:
                    text = client.get(path).text
                for words in large_club.SHOWN.get(name, []):
                    assert words in text, f"{name} does not say {words}"
                queries[name, size] = len(made)
                times.setdefault((name, size), []).extend(_time(client, path) for _ in range(REQUESTS_A_TURN))

    figures: dict[str, dict[str, Any]] = {}
    for name in pages:
        small, large = (median(times[name, size]) for size in urls)
        counts = [queries[name, size] for size in urls]
        figures[name] = {"ms": [round(small, 1), round(large, 1)], "ratio": round(large / small, 2), "queries": counts}
        figures[name]["allowed"] = ALLOWED_PERSONAL_RATIO if name in large_club.PERSONAL_PAGES else ALLOWED_RATIO
    met = all(page["ratio"] <= page["allowed"] and len(set(page["queries"])) == 1 for page in figures.values())
    return {
        "players": list(urls),
        "results": [size * large_club.RESULTS_EACH for size in urls],
        "pages": figures,
        "met": met,
    }


def _use(url: str) -> None:
    connection.close()
    connection.settings_dict["NAME"] = url.rpartition("/")[2]


def _time(client: Client, path: str) -> float:
    start = time.perf_counter()
    response = client.get(path)
    elapsed_ms = (time.perf_counter() - start) * 1000
    names = 1 if path == "/" else 20  # The home page lists no matches.
    assert response.status_code == 200 and response.text.count("Player ") >= names, f"{path} is not a full page"
    return elapsed_ms


def report(figures: dict[str, Any]) -> str:
    small, large = (f"{players:,} players" for players in figures["players"])
    lines = [f"| page | ms, {small} | ms, {large} | ratio | queries |", "| --- | --: | --: | --: | --: |"]
    for name, page in figures["pages"].items():
        queries = " and ".join(map(str, dict.fromkeys(page["queries"])))
        lines.append(f"| {name} | {page['ms'][0]} | {page['ms'][1]} | {page['ratio']} | {queries} |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="both sites a tenth as large")
    figures = measure(parser.parse_args().quick)
    print(report(figures), file=sys.stderr)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
