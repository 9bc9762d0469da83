"""The committed catalogs say all that the code says, and nothing else."""

import polib
import pytest
from django.conf import settings
from django.utils.translation import to_locale

from games.bots.levels import LEVELS
from scripts import translations


def test_each_language_on_offer_has_catalogs():
    offered = [to_locale(code) for code, _ in settings.LANGUAGES if code != settings.LANGUAGE_CODE]
    assert translations.languages() == sorted(offered)


@pytest.mark.slow
def test_the_catalogs_are_complete_current_and_compiled():
    catalogs = translations.refreshed(translations.languages())
    assert catalogs and all(len(fresh) > 100 for fresh in catalogs.values())
    found = [problem for path, fresh in catalogs.items() for problem in translations.problems(path, fresh)]
    assert not found, "Run scripts/translations.py, and translate what it lists:\n" + "\n".join(found)


def small_catalog():
    catalog = polib.POFile()
    catalog.metadata = {"Content-Type": "text/plain; charset=UTF-8", "Plural-Forms": "nplurals=2; plural=(n != 1);"}
    catalog.append(polib.POEntry(msgid="<b>%(name)s</b> wins", msgstr="Gana <b>%(name)s</b>"))
    catalog.append(polib.POEntry(msgid="One day", msgid_plural="{n} days", msgstr_plural={0: "Un día", 1: "{n} días"}))
    return catalog


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"msgstr": ""}, "not translated"),
        ({"flags": ["fuzzy"]}, "fuzzy"),
        ({"obsolete": True}, "no longer in the code"),
        ({"msgid": "%(name)s won"}, "no longer in the code"),
        ({"msgid": "%(name)s won"}, "not in the catalog"),
        ({"msgstr": "Gana <b>%(nombre)s</b>"}, "other placeholders"),
        ({"msgstr": "Gana %(name)s"}, "other placeholders"),
        ({"msgstr": "¡Gana <b>%(name)s</b>!"}, "django.mo is not compiled"),
    ],
)
def test_the_check_finds_each_kind_of_fault(tmp_path, change, problem):
    path, catalog = tmp_path / "django.po", small_catalog()
    catalog.save(path)
    catalog.save_as_mofile(path.with_suffix(".mo"))
    assert not list(translations.problems(path, small_catalog()))

    vars(catalog[0]).update(change)
    catalog.save(path)
    assert any(found.startswith(problem) for found in translations.problems(path, small_catalog()))


def test_the_tables_script_can_name_a_bot_of_each_level():
    script = (translations.ROOT / "games/static/games/js/bots.js").read_text()
    assert all(f'{level.name}: gettext("{level.title}")' in script for level in LEVELS.values())
