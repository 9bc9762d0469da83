"""Whatever an earlier release stored opens whole. Each folder here was written by one, and never changes."""

import gzip
import json
import shutil
from pathlib import Path

import pytest
from redis import Redis

from games.engine.record import read_record
from games.engine.replay import outcome
from tests.releases.corrections import CORRECTIONS

RELEASES = Path(__file__).parent
ENV = {"PYTHONPATH": str(RELEASES.parents[1])}
FOLDERS = sorted(RELEASES.glob("[0-9]*"))
assert FOLDERS

pytestmark = pytest.mark.parametrize("release", FOLDERS, ids=lambda folder: folder.name)


def expected_of(release):
    return json.loads((release / "expected.json").read_bytes())


def as_far_as(stored, found):
    """Leaves out the keys that a later version has added."""
    if isinstance(stored, dict) and isinstance(found, dict):
        return {key: as_far_as(stored[key], found[key]) for key in stored if key in found}
    if isinstance(stored, list) and isinstance(found, list) and len(stored) == len(found):
        return list(map(as_far_as, stored, found))
    return found


def assert_opens_whole(site, release):
    expected = expected_of(release)
    found = json.loads(site.shell(f"from tests.releases.opening import open_site; open_site({str(release)!r})"))
    for name, rows in CORRECTIONS.get(release.name, {}).items():
        for key, values in rows.items():
            expected["figures"][name][key] |= values
    for name, stored in expected["figures"].items():
        assert as_far_as(stored, found["figures"][name]) == stored, name
    assert sorted(found["rebuilt"], key=str) == sorted(found["figures"]["ranked results"].values(), key=str)
    assert found["logged in"] == [expected["login"]["name"], expected["guest"]["name"]]
    assert found["pages"] == dict.fromkeys(expected["pages"], 200)
    assert (found["cards"], found["refusals"]) == (expected["running"]["cards"], [])
    assert as_far_as(expected["archived"], found["archived"]) == expected["archived"]
    assert found.get("event") == ("finished" if "event" in expected else None)


def test_a_standalone_data_folder_is_migrated_and_its_table_plays_on(new_site, release):
    site = new_site(migrated=False, env=ENV)
    site.data_dir.mkdir()
    shutil.copy(release / "secret_key", site.data_dir)
    for packed in release.glob("*.sqlite3.gz"):
        (site.data_dir / packed.stem).write_bytes(gzip.decompress(packed.read_bytes()))
    assert_opens_whole(site, release)


def test_a_backup_is_restored_to_postgresql_and_the_table_in_redis_plays_on(new_site, release):
    site = new_site("full", migrated=False, env=ENV)
    site.command("restore", release / "site.backup")
    with Redis.from_url(site.env["REDIS_URL"]) as redis:
        for command, key, *values in json.loads(gzip.decompress((release / "redis.json.gz").read_bytes())):
            redis.execute_command(command, f"{site.env['NERTZ_REDIS_PREFIX']}:{key}", *values)
    assert_opens_whole(site, release)


def test_a_record_replays_to_the_same_cards_and_scores(release):
    stored = expected_of(release)["record"]
    assert as_far_as(stored, outcome(read_record((release / "record.json").read_bytes()))) == stored
