"""Asks the package index whether Nertz installs without a compiler on each common platform. Needs `uv`."""

import os
import subprocess
import sys
from itertools import product
from pathlib import Path

PYPROJECT = Path(__file__).resolve().parent.parent / "pyproject.toml"
PYTHONS = ["3.11", "3.12", "3.13", "3.14"]
PLATFORMS = [
    f"{processor}-{system}"
    for system in ("apple-darwin", "pc-windows-msvc", "manylinux_2_28")
    for processor in ("x86_64", "aarch64")
]
OLDEST_MACOS = "12.0"


def resolves(platform: str, python: str) -> bool:
    target = ["--python-platform", platform, "--python-version", python, "--only-binary", ":all:"]
    env = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    failed = subprocess.call(
        ["uv", "pip", "compile", "--quiet", PYPROJECT, *target], env=env, stdout=subprocess.DEVNULL
    )
    print(platform, python, "FAILED" if failed else "ok", flush=True)
    return not failed


if __name__ == "__main__":
    results = [resolves(platform, python) for platform, python in product(PLATFORMS, PYTHONS)]
    sys.exit(not all(results))
