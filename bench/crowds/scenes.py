"""The crowds. Each returns its figures; docs/operators/performance.md says what they mean."""

import asyncio
import json
import sys
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from statistics import median

from aiohttp import ClientError, ClientResponseError

from bench.crowds.browser import Browser
from bench.crowds.markup import CALL, PLAYING_TABLE
from bench.crowds.stage import PASSWORD, Stage
from bench.servers import Figures
from games.engine.record import MAX_BYTES

SECONDS = 12  # of a crowd that stays
UPLOAD = "/history/upload/"
ENTRANTS, ONLOOKERS = 128, 20
TIME_TO_COME_S = 240  # less than an event allows, so that no table starts without somebody


async def all_at_once(browsers: Iterable[Browser], visit: Callable[[Browser], Awaitable[object]]) -> int:
    """Returns how many of them failed."""
    outcomes = await asyncio.gather(*map(visit, browsers), return_exceptions=True)
    failures = [outcome for outcome in outcomes if isinstance(outcome, BaseException)]
    for failure in failures:
        if not isinstance(failure, ClientError):
            raise failure
    if failures:
        print(f"{len(failures)} failed, such as: {failures[0]}", file=sys.stderr)
    return len(failures)


async def gather_at(browsers: list[Browser], path: str) -> None:
    """Brings a crowd to a page, a few at a time."""
    turns = asyncio.Semaphore(8)

    async def open_page(browser: Browser) -> None:
        async with turns:
            await browser.get(path)
            await browser.go_live()

    await asyncio.gather(*map(open_page, browsers))


async def front_page_ms(browser: Browser, seconds: float) -> float:
    """The median of five a second."""
    times, until = [], time.monotonic() + seconds
    while (start := time.monotonic()) < until:
        await browser.get("/")
        times.append((time.monotonic() - start) * 1000)
        await asyncio.sleep(0.2)
    return round(median(times), 1)


async def settle(stage: Stage) -> tuple[float, float]:
    """Lets a crowd's arrival pass, and starts the figures afresh. Returns the time and the CPU so far."""
    await asyncio.sleep(3)
    await stage.tables()
    return time.monotonic(), stage.cpu_s()


def cores_since(stage: Stage, start: tuple[float, float]) -> float:
    return round((stage.cpu_s() - start[1]) / (time.monotonic() - start[0]), 2)


def troubles(browsers: list[Browser]) -> Figures:
    return {"dropped": sum(one.dropped for one in browsers), "failed_fetches": sum(one.failures for one in browsers)}


async def seats(stage: Stage) -> Figures:
    """120 new visitors follow a table's link, load all its files, and take a seat."""
    visitors, tables, start = stage.visitors(120), stage.made["waiting"], time.monotonic()

    async def take_seat(visitor: Browser) -> None:
        table = tables[visitors.index(visitor) % len(tables)]
        await visitor.get(table)
        await visitor.load_files()
        await visitor.go_live()
        await visitor.post(f"{table}sit/")
        await visitor.load_files()
        await visitor.go_live()

    await all_at_once(visitors, take_seat)
    seated = sum(visitor.seated for visitor in visitors)
    return {"seated": seated, "seconds": round(time.monotonic() - start, 1), **troubles(visitors)}


async def match_pages(stage: Stage) -> Figures:
    """120 members open a match's page: two at a time, and then all at once."""
    members, match, failures = stage.members(120), stage.made["match"], []

    async def cpu_s(at_once: int) -> float:
        turns, before = asyncio.Semaphore(at_once), stage.cpu_s()

        async def read(member: Browser) -> None:
            async with turns:
                await member.get(match)

        failures.append(await all_at_once(members, read))
        return round(stage.cpu_s() - before, 2)

    await all_at_once(members[:8], lambda member: member.get(match))  # which loads the templates
    in_pairs, together = await cpu_s(2), await cpu_s(len(members))
    ratio = round(together / in_pairs, 2)
    return {"cpu_s_in_pairs": in_pairs, "cpu_s_at_once": together, "ratio": ratio, "failed": sum(failures)}


async def lobby(stage: Stage) -> Figures:
    """300 members idle in the lobby, while a table opens there every 2 seconds."""
    members, [reader] = stage.members(300), stage.visitors(1)
    await settle(stage)
    quiet_ms = await front_page_ms(reader, 3)
    await gather_at(members, "/lobby/")
    hosts = stage.members(SECONDS // 2)
    await all_at_once(hosts, lambda host: host.get("/lobby/new/"))

    async def open_tables() -> None:
        for host in hosts:
            form = {"public": "True", "seats": "4", "bots": "3", "level": "3", "preset": "Classic"}
            await asyncio.gather(host.post("/lobby/new/", None, **form), asyncio.sleep(2))

    start = await settle(stage)
    crowded_ms, _ = await asyncio.gather(front_page_ms(reader, SECONDS), open_tables())
    cores = cores_since(stage, start)
    await asyncio.sleep(2)  # the list is sent every 3 seconds
    last_table = hosts[-1].path.split("/")[-2]
    return {
        "cores": cores,
        "front_page_ms": {"quiet": quiet_ms, "crowded": crowded_ms},
        "saw_the_last_table": sum(any(last_table in text for _, text in member.heard) for member in members),
        **troubles(members),
    }


async def watchers(stage: Stage) -> Figures:
    """200 members watch one of the tables that are playing, and one of them says a line each second."""
    members, table = stage.members(200), f"/t/{stage.made['playing'][0]['id']}/"
    await gather_at(members, table)
    start, said = await settle(stage), {}
    for number, member in enumerate(members[:SECONDS]):
        said[line := f"Line {number} of the crowd"] = time.monotonic()
        await asyncio.gather(member.send(f"{table}chat/say/", text=line), asyncio.sleep(1))
    delays = [
        min(arrivals) - at
        for member in members
        for line, at in said.items()
        if (arrivals := [when for when, text in member.heard if line in text])
    ]
    return {
        "cores": cores_since(stage, start),
        "lines_missed": len(members) * len(said) - len(delays),
        "slowest_line_ms": round(max(delays, default=0) * 1000),
        **troubles(members),
    }


async def quick_join(stage: Stage) -> Figures:
    """96 new visitors press Quick join together."""
    visitors = stage.visitors(96)
    await all_at_once(visitors, lambda visitor: visitor.get("/lobby/"))

    async def press(visitor: Browser) -> None:
        await visitor.post("/lobby/quick/")
        await visitor.go_live()

    start = time.monotonic()
    await all_at_once(visitors, press)
    people = Counter(visitor.path for visitor in visitors if visitor.seated)
    full = sum(count == 4 for count in people.values())
    seconds = round(time.monotonic() - start, 1)
    return {"seated": people.total(), "tables": len(people), "full_tables": full, "seconds": seconds}


async def daily(stage: Stage) -> Figures:
    """30 members open the daily deal of a club that has none yet."""
    failed = await all_at_once(stage.members(30), lambda member: member.get(f"{stage.made['new_club']}daily/"))
    return {"computed": stage.site.log.count("Shuffling the daily deal of new"), "failed": failed}


async def records(stage: Stage) -> Figures:
    """A visitor uploads 16 MB of empty events. Then 2 upload the longest record allowed, as 4 export their data."""
    [visitor], uploaders, exporters = stage.visitors(1), stage.visitors(2), stage.members(4)
    await visitor.get(f"{stage.made['match']}record.json")
    record = json.loads(visitor.html)
    await all_at_once([visitor, *uploaders], lambda browser: browser.get(UPLOAD))

    first = record["rounds"][0]
    hollow = record | {"rounds": [first | {"events": [{}] * (MAX_BYTES // 3 - 10_000)}]}
    content = json.dumps(hollow, separators=(",", ":")).encode()
    stage.peak_mb()
    before = stage.peak_mb()
    await visitor.post(UPLOAD, ("record", content))
    figures = {"refused": visitor.path == UPLOAD, "mb_more": round(stage.peak_mb() - before)}

    flips = [{"t": t, "seat": t % 4, "do": "flip"} for t in range(9999)]
    longest = json.dumps(record | {"rounds": [first | {"events": [*flips, {"t": 9999, "do": "stall"}]}] * 15}).encode()

    async def export(member: Browser) -> None:
        await member.get(f"/player/{stage.made['members'][exporters.index(member)]['id']}/matches.csv")
        await member.get("/accounts/data/")

    uploads = all_at_once(uploaders, lambda uploader: uploader.post(UPLOAD, ("record", longest)))
    *failed, page_ms = await asyncio.gather(uploads, all_at_once(exporters, export), front_page_ms(visitor, 3))
    kept = sum("/m/" in uploader.path for uploader in uploaders)
    return figures | {"long_records_kept": kept, "failed": sum(failed), "front_page_ms": page_ms}


async def passwords(stage: Stage) -> Figures:
    """12 members log in together."""
    visitors, [reader], login = stage.visitors(12), stage.visitors(1), "/accounts/login/"
    await all_at_once(visitors, lambda visitor: visitor.get(login))

    async def log_in(visitor: Browser) -> None:
        name = stage.made["members"][visitors.index(visitor)]["name"]
        await visitor.post(login, login=name, password=PASSWORD)

    _, page_ms = await asyncio.gather(all_at_once(visitors, log_in), front_page_ms(reader, 3))
    return {"logged_in": sum(visitor.path != login for visitor in visitors), "front_page_ms": page_ms}


async def event(stage: Stage) -> Figures:
    """A Swiss of 128 starts. Its entrants are called from its page to their tables, while 20 others stay on it."""
    announce = f"from bench.crowds.seed import announce_swiss; print(announce_swiss({ENTRANTS}))"
    page = await asyncio.to_thread(stage.site.shell, announce)
    members, [organizer] = stage.members(ENTRANTS + ONLOOKERS), stage.logged_in([stage.made["members"][-1]["session"]])
    entrants, onlookers, called_at = members[:ENTRANTS], members[ENTRANTS:], []
    await gather_at(members, page)
    await all_at_once(members, Browser.load_files)
    await organizer.follow(f"{page}organize/")

    async def go_to_table(entrant: Browser) -> None:
        call = await entrant.until(lambda: next(filter(None, (CALL.search(text) for _, text in entrant.heard)), None))
        called_at.append(time.monotonic())
        await entrant.follow(call[1])
        await entrant.press_ready()
        await entrant.until(lambda: entrant.table["phase"] == "playing")

    def shows_all_playing(onlooker: Browser) -> bool:
        boards = " ".join(text for _, text in onlooker.heard)
        return len(set(PLAYING_TABLE.findall(boards))) == ENTRANTS // 4

    start, cpu_s = await settle(stage)
    with suppress(TimeoutError):  # The figures then say who was left behind.
        async with asyncio.timeout(TIME_TO_COME_S):
            await organizer.post(f"{page}organize/stages/1/", do="start")
            await organizer.go_live()
            await all_at_once(entrants, go_to_table)
            await all_at_once(onlookers, lambda onlooker: onlooker.until(lambda: shows_all_playing(onlooker)))
    figures = {
        "called": len(called_at),
        "seconds_to_last_call": round(max(called_at, default=start) - start, 1),
        "tables_started": len({entrant.path for entrant in entrants if entrant.table.get("phase") == "playing"}),
        "pages_that_showed_it": sum(map(shows_all_playing, onlookers)),
        "seconds": round(time.monotonic() - start, 1),
        "cpu_s": round(stage.cpu_s() - cpu_s, 1),
        "playing": await stage.tables(),
        **troubles([*members, organizer]),
    }
    await stage.clear()
    [organizer] = stage.logged_in([stage.made["members"][-1]["session"]])
    await organizer.get(page)
    await organizer.post(f"{page}organize/", do="cancel")  # or bots would take over its seats during the next crowd
    return figures


async def flood(stage: Stage) -> Figures:
    """1,800 requests at once, which is past the limit. Then as many again, and SIGTERM among them."""
    visitors, statuses = stage.visitors(300), Counter[int]()

    async def ask(visitor: Browser) -> None:
        try:
            await visitor.get("/rules/")
            statuses[200] += 1
        except ClientResponseError as error:
            statuses[error.status] += 1

    failed = await all_at_once(visitors * 6, ask)
    figures = {"served": statuses[200], "told_busy": statuses[503], "failed": failed}
    figures |= {"front_page_ms_after": await front_page_ms(visitors[0], 1), "playing": await stage.tables()}
    again = asyncio.create_task(all_at_once(visitors * 6, ask))
    await asyncio.sleep(2)
    start = time.monotonic()
    await asyncio.to_thread(stage.site.servers[0].stop)
    figures["seconds_to_stop"] = round(time.monotonic() - start, 1)
    await again
    return figures


# In this order, Quick join finds an empty lobby, and the flood comes last because it stops the site.
SCENES = {
    scene.__name__: scene
    for scene in (seats, match_pages, quick_join, lobby, watchers, daily, records, passwords, event, flood)
}
