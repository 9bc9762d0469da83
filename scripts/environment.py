"""Makes .venv and installs Nertz into it, again only when pyproject.toml has changed.

Old Pythons must be able to read this file, to be told that they are too old.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / ("python.exe" if os.name == "nt" else "python")
STAMP = VENV / "installed"
OLDEST = (3, 11)


def succeeds(*command):
    try:
        return subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).returncode == 0
    except OSError:
        return False


def new_enough_python():
    for python in [sys.executable] + [f"python3.{minor}" for minor in range(20, OLDEST[1] - 1, -1)]:
        if succeeds(python, "-c", f"import sys; sys.exit(sys.version_info < {OLDEST})"):
            return python
    found = sys.version.split()[0]
    sys.exit(f"Nertz needs Python 3.11 or newer, and this is {found}. Install one from https://www.python.org/.")


def make_venv():
    python = new_enough_python()
    print("Making a Python environment in .venv", flush=True)
    if not os.access(ROOT, os.W_OK):
        sys.exit(f"Cannot write to {ROOT}. Copy Nertz to a folder of your own.")
    if not succeeds(python, "-m", "venv", "--clear", VENV):
        shutil.rmtree(VENV, ignore_errors=True)
        sys.exit("This Python cannot make virtual environments. On Debian or Ubuntu: sudo apt install python3-venv")


def prepare(dev=False):
    # The path counts too: an environment does not survive a move of its folder.
    version = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    target = ".[dev]" if dev else "."
    if STAMP.exists() and PYTHON.exists() and STAMP.read_text() in (version + target, version + ".[dev]"):
        return
    if not succeeds(PYTHON, "-m", "pip", "--version"):
        make_venv()
    print("Installing Nertz and its dependencies. This takes a minute or two, once.", flush=True)
    install = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", target]
    # On some Macs, a package's newest release would need a Rust compiler, while an earlier one comes ready-made.
    if subprocess.run([*install, "--only-binary=:all:"], cwd=ROOT).returncode:
        print("Trying again, and compiling whatever is not ready-made for this system.", flush=True)
        if subprocess.run([*install, "--prefer-binary"], cwd=ROOT).returncode:
            sys.exit("The installation failed; pip's reason is above. Check your connection, and run this again.")
    STAMP.write_text(version + target)
