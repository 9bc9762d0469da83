"""Time zones as places, from the tz database's own table of each country's zones."""

from datetime import datetime
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo


def time_zones(stored: str = "UTC") -> list[tuple[str, str]]:
    """A form's choices. A stored zone is always among them, in the place of its present name if it has one."""
    zones = {"UTC", *_places()} - {_present_names().get(stored)} | {stored}
    return sorted(((zone, place_of(zone)) for zone in zones), key=lambda choice: (choice[1] != "UTC", choice[1]))


def place_of(zone: str) -> str:
    """Such as "Oslo, Norway". A zone that is no place is shown by its offset."""
    if place := _places().get(zone) or _places().get(_present_names().get(zone, "")):
        return place
    offset = f"{datetime.now(ZoneInfo(zone)):%z}"
    return "UTC" if offset == "+0000" else f"UTC{offset[:3]}:{offset[3:]}".replace("-", "−")


@cache
def _places() -> dict[str, str]:
    countries = dict(line.split("\t") for line in _lines("iso3166.tab"))
    places = {}
    for country, _, zone, *_ in (line.split("\t") for line in _lines("zone.tab")):
        city_then_state = zone.replace("_", " ").split("/")[:0:-1]
        places[zone] = ", ".join(dict.fromkeys([*city_then_state, countries[country]]))
    return places


@cache
def _present_names() -> dict[str, str]:
    """Asia/Kolkata for Asia/Calcutta, and America/New_York for US/Eastern."""
    links = (line.split() for line in _lines("tzdata.zi") if line.startswith("L "))
    return {former: present for _, present, former in links if former not in _places()}


def _lines(name: str) -> list[str]:
    text = files("tzdata.zoneinfo").joinpath(name).read_text(encoding="utf-8")
    return [line for line in text.splitlines() if not line.startswith("#")]
