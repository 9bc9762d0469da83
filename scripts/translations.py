"""Brings the translation catalogs up to date with the code, compiles them, and lists what is left to translate.

docs/developers/languages.md says how to use it.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import polib

ROOT = Path(__file__).resolve().parents[1]
LOCALE = ROOT / "nertz_site/locale"
SOURCES = ["nertz_site", "accounts", "clubs", "games", "pads", "events", "social", "moderation", "templates"]
DOMAINS = ["django", "djangojs"]
PLACEHOLDER_OR_TAG = re.compile(r"%\(\w+\)[sd]|%[sd%]|\{\w*\}|</?\w+[^>]*>")


def languages() -> list[str]:
    return sorted(path.parent.name for path in LOCALE.glob("*/LC_MESSAGES"))


def catalog_path(language: str, domain: str, folder: Path = LOCALE) -> Path:
    return folder / language / "LC_MESSAGES" / f"{domain}.po"


def refreshed(languages: list[str]) -> dict[Path, polib.POFile]:
    """Each catalog as Django's makemessages would leave it. It works on a copy, since it writes beside the sources."""
    with tempfile.TemporaryDirectory() as temporary:
        copy = Path(temporary)
        for source in SOURCES:
            shutil.copytree(
                ROOT / source, copy / source, ignore=shutil.ignore_patterns("__pycache__", "migrations", "locale")
            )
        (copy / "locale").mkdir()
        if LOCALE.exists():
            shutil.copytree(LOCALE, copy / "locale", dirs_exist_ok=True)
        options = ["--no-wrap", "--no-obsolete", "--add-location=file", "--verbosity=0"]
        options += [f"--locale={language}" for language in languages]
        for domain in DOMAINS:
            # Isolated, and with no settings, so that the only catalogs that it finds are the copy's.
            command = [sys.executable, "-I", "-m", "django", "makemessages", f"--domain={domain}", *options]
            subprocess.run(command, cwd=copy, env={"PATH": os.environ["PATH"]}, check=True)
        return {
            catalog_path(language, domain): polib.pofile(catalog_path(language, domain, copy / "locale"), wrapwidth=0)
            for language in languages
            for domain in DOMAINS
        }


def save(catalog: polib.POFile, path: Path) -> None:
    catalog.metadata.pop("POT-Creation-Date", None)  # or every run would change the file
    path.parent.mkdir(parents=True, exist_ok=True)
    catalog.save(path)
    subprocess.run(["msgfmt", "--output-file", path.with_suffix(".mo"), path], check=True)


def problems(path: Path, fresh: polib.POFile) -> Iterator[str]:
    """What is wrong with a saved catalog, given the texts that the code has now."""
    saved = polib.pofile(path)
    wanted = {key_of(entry) for entry in fresh}
    for entry in saved:
        if entry.obsolete or key_of(entry) not in wanted:
            yield f"no longer in the code: {entry.msgid}"
        elif entry.fuzzy:
            yield f"fuzzy: {entry.msgid}"
        elif not entry.translated():
            yield f"not translated: {entry.msgid}"
        elif not has_the_same_placeholders(entry):
            yield f"other placeholders or tags: {entry.msgid}"
    known = {key_of(entry) for entry in saved if not entry.obsolete}
    yield from (f"not in the catalog: {entry.msgid}" for entry in fresh if key_of(entry) not in known)
    compiled = path.with_suffix(".mo")
    if not compiled.exists() or translations_in(polib.mofile(compiled)) != translations_in(saved.translated_entries()):
        yield f"{compiled.name} is not compiled from {path.name}"


def key_of(entry: polib.POEntry) -> tuple[str, str, str]:
    return entry.msgctxt or "", entry.msgid, entry.msgid_plural or ""


def forms_of(entry: polib.POEntry) -> list[str]:
    return [text for _, text in sorted(entry.msgstr_plural.items())] or [entry.msgstr]


def translations_in(entries: list[polib.POEntry]) -> dict[tuple[str, str, str], list[str]]:
    return {key_of(entry): forms_of(entry) for entry in entries}


def has_the_same_placeholders(entry: polib.POEntry) -> bool:
    """Only a plural's last form needs them all, since "one" can be written out."""
    english = set(PLACEHOLDER_OR_TAG.findall(entry.msgid_plural or entry.msgid))
    allowed = english | set(PLACEHOLDER_OR_TAG.findall(entry.msgid))
    forms = [set(PLACEHOLDER_OR_TAG.findall(text)) for text in forms_of(entry)]
    return forms[-1] == english and all(form <= allowed for form in forms)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("new", nargs="*", help="a language to start a catalog for, such as fr or pt_BR")
    found = []
    for path, catalog in refreshed([*languages(), *parser.parse_args().new]).items():
        save(catalog, path)
        found += [f"{path.relative_to(ROOT)}: {problem}" for problem in problems(path, catalog)]
    if found:
        sys.exit("\n".join(found))
    print("The catalogs are complete and compiled.")


if __name__ == "__main__":
    main()
