"""Nertz as its users install it, away from the checkout."""

import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from urllib.parse import urljoin

import pytest

from tests.harness.player import SHORT_MATCH, Player, match_page
from tests.harness.tables import archived_record

CHECKOUT = Path(__file__).resolve().parents[2]
OFFLINE = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", *arguments, *OFFLINE], check=True)


def wheel(folder):
    pip("wheel", CHECKOUT, "--wheel-dir", folder)
    return next(folder.glob("nertz-*.whl"))


def git_url(folder):
    return f"git+{CHECKOUT.as_uri()}"


def install(source, folder):
    """Into a new environment, which borrows this one's dependencies but not its link to the checkout."""
    venv.create(folder, symlinks=True)
    pip("install", source, "--prefix", folder, "--ignore-installed", "--no-compile", "--no-warn-script-location")
    [packages] = folder.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "bin" / "python", folder / "bin" / "nertz"


def fetch_assets(player, path, seen):
    """Fetches what a page names, and what its styles and scripts name in turn. A missing file raises."""
    pattern = r"""["(](/static/[^")]+\.(?:css|js|svg)|\.\.?/[\w./-]+\.(?:css|js|svg))[")]"""
    for address in {urljoin(path, link) for link in re.findall(pattern, player.get(path))} - seen:
        seen.add(address)
        fetch_assets(player, address, seen)


@pytest.mark.parametrize("source", [wheel, git_url])
async def test_an_installed_nertz_plays_a_match_with_its_styles_and_scripts(new_site, tmp_path, source):
    site = new_site(migrated=False, nertz=install(source(tmp_path), tmp_path / "env"), env={"PYTHONPATH": ""}).start()
    player = Player(site.url)
    table = player.post("/play/", **SHORT_MATCH)
    async with player.at(table) as tab:
        await tab.play_match()
        await archived_record(player, tab, table)

    spanish = player.get(table, {"Accept-Language": "es-MX"})
    assert "Salir de la mesa" in spanish and "Ganaste" in player.get(re.search(r'"(/words/[^"]+)"', spanish)[1])

    assets = set()
    for page in ("/", table, match_page(table)):
        fetch_assets(player, page, assets)
    assert {(Path(asset).parts[2] == "games", Path(asset).suffix) for asset in assets} >= {
        (of_table, suffix) for of_table in (True, False) for suffix in (".css", ".js")
    }
