"""What the simulated browsers read from a page: its socket, the parts that htmx fetches again, and an event's state."""

import re
from dataclasses import dataclass
from html import unescape

NEWS = re.compile(r'data-news="([^"]+)"')
FOLLOWS = re.compile(r'data-follows="([^"]+)"')
MOMENT = re.compile(r'data-moment="([^"]+)"')  # of an event's board
CALL = re.compile(r'class="event-call".*?href="([^"]+)"', re.DOTALL)
PLAYING_TABLE = re.compile(r"event-table playing\W+id\W+table-(\d+)")  # in HTML, or quoted in JSON

TAGS = re.compile(r"<\w+\s[^<]*?hx-get=[^<]*")
ATTRIBUTES = re.compile(r'([\w-]+)="([^"]*)"')
DELAY = re.compile(r"delay:(\d+)(m?s)")


@dataclass(frozen=True)
class Fragment:
    path: str
    classes: list[str]
    delays_s: dict[str, float]  # by the event that triggers it


def fragments_in(html: str) -> list[Fragment]:
    found = []
    for tag in TAGS.findall(html):
        attributes = dict(ATTRIBUTES.findall(tag))
        triggers = filter(str.strip, attributes.get("hx-trigger", "").split(","))
        delays_s = {trigger.split()[0]: _delay_s(trigger) for trigger in triggers}
        found.append(Fragment(unescape(attributes["hx-get"]), attributes.get("class", "").split(), delays_s))
    return found


def _delay_s(trigger: str) -> float:
    delay = DELAY.search(trigger)
    return int(delay[1]) / (1000 if delay[2] == "ms" else 1) if delay else 0
