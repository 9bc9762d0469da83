"""Measures the table's input-to-paint time and frame rate against seven fast bots.

docs/developers/measurements.md has the method.
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from playwright.sync_api import Page

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.browser.table.hands import Touch, next_pile, sign_in, spot
from tests.browser.table.link import Link
from tests.harness.chromium import Chromium, Visitors
from tests.harness.player import Player
from tests.harness.site import Site

FRAME_MS = 1000 / 60
DELAY_MS = 150
ROWS = (1, 500), (4, 500), (4, 250)  # CPU throttling, and the pace of the bots: the top level's, and twice as fast
MATCH = {"seats": 8, "level": 10, "nertz_size": 20, "target": 500}
# A message posted from an animation frame arrives once that frame has been painted.
PROBE = """() => {
    const playing = () => document.querySelector("[data-phase=playing]");
    window.probe = {frames: [], inputs: [], moves: 0};
    import("/static/games/js/main.js").then(({store}) => store.subscribe(({type}) => probe.moves += type === "move"));
    let last = null;
    requestAnimationFrame(function frame(now) {
        if (last && playing()) probe.frames.push(now - last);
        last = playing() && now;
        requestAnimationFrame(frame);
    });
    const time = ({timeStamp}) => requestAnimationFrame(() => {
        const {port1, port2} = new MessageChannel();
        port1.onmessage = () => playing() && probe.inputs.push(performance.now() - timeStamp);
        port2.postMessage(0);
    });
    addEventListener("pointerdown", time);
    addEventListener("pointerup", time);
}"""


def measure(page: Page, throttle: int, seconds: int) -> dict[str, float]:
    touch = Touch(page)
    page.wait_for_selector("[data-phase=playing]")
    spots = {name: spot(page, name) for name in ("nertz", "waste", "stock", "w0", "w1", "w2", "w3")}
    touch.browser.send("Emulation.setCPUThrottlingRate", {"rate": throttle})
    page.evaluate(PROBE)
    touch.browser.send("Performance.enable", {"timeDomain": "threadTicks"})
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        if page.evaluate("document.querySelector('[data-phase]').dataset.phase") == "playing":
            name = next_pile(page)
            page.touchscreen.tap(*spots[name])
        else:
            page.keyboard.press("Enter")
        page.wait_for_timeout(300)
    probe = page.evaluate("probe")
    metrics = {each["name"]: each["value"] for each in touch.browser.send("Performance.getMetrics")["metrics"]}
    frames, inputs, played = probe["frames"], probe["inputs"], sum(probe["frames"]) / 1000
    return {
        "seconds_of_play": played,
        "moves_a_second": probe["moves"] / played,
        "frames_a_second": len(frames) / played,
        "late_frames_percent": 100 * sum(gap > 1.5 * FRAME_MS for gap in frames) / len(frames),
        "main_thread_cpu_ms_a_move": 1000 * metrics["TaskDuration"] / probe["moves"],
        "input_to_paint_median_ms": statistics.median(inputs),
        "input_to_paint_p95_ms": statistics.quantiles(inputs, n=20)[-1],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=30, help="for each row (default: 30)")
    seconds = parser.parse_args().seconds
    with tempfile.TemporaryDirectory() as folder, closing(Chromium()) as chromium, chromium.in_use():
        site = Site(Path(folder))
        try:
            player = Player(site.start().url)
            for throttle, pace_ms in ROWS:
                with closing(Link(site.url, DELAY_MS / 1000)) as link, closing(Visitors(chromium.browser)) as visitor:
                    path, page = player.post("/play/", **MATCH, pace_ms=pace_ms), sign_in(visitor(phone=True), player)
                    page.context.add_cookies([{"name": "sessionid", "value": player.session, "url": link.url}])
                    page.goto(link.url + path)
                    figures = {name: round(value, 1) for name, value in measure(page, throttle, seconds).items()}
                    print(json.dumps({"cpu_throttle": throttle, "pace_ms": pace_ms, **figures}), flush=True)
        finally:
            site.kill()


if __name__ == "__main__":
    main()
