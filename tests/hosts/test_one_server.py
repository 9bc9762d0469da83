"""The systemd units of the recipe for one small server."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.harness.services import program

RECIPE = Path(__file__).resolve().parents[2] / "deploy" / "server"
NERTZ = "/opt/nertz/venv/bin/nertz"


@pytest.mark.skipif(sys.platform != "linux", reason="systemd is Linux's")
def test_systemd_finds_nothing_wrong_with_the_units(tmp_path):
    for name in ("nertz.service", "nertz-backup.service", "nertz-backup.timer"):
        (tmp_path / name).write_text((RECIPE / name).read_text().replace(NERTZ, sys.executable))
    verified = subprocess.run([program("systemd-analyze"), "verify", *tmp_path.iterdir()], capture_output=True)
    assert (verified.returncode, verified.stderr) == (0, b"")


def test_the_nightly_backup_keeps_the_latest_and_deletes_no_other_file(new_site, tmp_path):
    [command] = [line for line in (RECIPE / "nertz-backup.service").read_text().splitlines() if NERTZ in line]
    arguments = shlex.split(command.replace("/var/lib/nertz/backups", str(tmp_path)))[1:]
    nightly = [tmp_path / f"nertz-202001{day:02}-040000.backup" for day in range(1, 21)]
    others = [tmp_path / "before-upgrade.backup", tmp_path / "nertz-keep-me.backup"]
    for path in nightly + others:
        path.touch()

    assert new_site(migrated=False).command(*arguments, check=False).returncode == 1
    assert set(tmp_path.iterdir()) == {*nightly, *others}

    new_site().command(*arguments)
    [new] = set(tmp_path.iterdir()) - {*nightly, *others}
    assert set(tmp_path.iterdir()) == {new, *nightly[-13:], *others}
