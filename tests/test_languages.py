"""Every page that a player sees is translatable, and nothing that a program reads changes with the language."""

import re

import pytest
from django.apps import apps
from django.conf import settings
from django.db.models import CharField

from accounts.random_names import SPANISH
from games.bots.profile import GIVEN_NAMES
from tests.walker import pseudo
from tests.walker.routes import AT_THE_ROOT, IN_A_CLUB
from tests.walker.walk import walk

FOR_MODERATORS = re.compile(r"admin\b|mod\b|mod_|metrics")
WORD = re.compile(r"\b[A-Za-z][a-z]{2,}\b")
ADDRESS = re.compile(r"\S*(://|@|/\w+/)\S*")
# Names, and the one word in Django's Spanish formats of dates.
NEEDS_NO_MARK = {"Nertz", "testserver", *GIVEN_NAMES, *WORD.findall(SPANISH.first + SPANISH.second), "las"}
ADDRESSES_AND_VALUES = {"action", "class", "href", "hx-get", "hx-post", "id", "name", "src"}
MARKED_OR_CODE = re.compile(r"{% (blocktranslate|comment).*?{% end\1 %}|{%.*?%}|{{.*?}}|{#.*?#}", re.DOTALL)
TYPED_FIELDS = {"name", "username"}


def for_players(routes):
    return [route for route in routes if route.name and not FOR_MODERATORS.match(route.name)]


def typed_words(world):
    """The words of what people have typed, which are shown as they are."""
    texts = [*world.markers.values(), "Hello Because Renamed Newcomer Attic Players Friday night Ann Bob"]
    for model in apps.get_models():
        for field in model._meta.fields:
            if isinstance(field, CharField) and field.name in TYPED_FIELDS and model._meta.app_label != "auth":
                texts += model._base_manager.values_list(field.name, flat=True)
    return set(WORD.findall(" ".join(map(str, texts))))


def faults_in(answer, known_words):
    if answer.content_type.startswith("text/csv") and pseudo.TRANSLATED.search(answer.text):
        yield "its CSV changes with the language"
    page = pseudo.Page(answer.text if answer.content_type.startswith("text/html") else "")
    for text in [*page.for_people, *answer.messages]:
        if set(WORD.findall(ADDRESS.sub("", text))) - known_words:
            yield f"not marked for translation: {text}"
    for name, value in page.for_machines:
        if pseudo.DECIMAL_MARK in value or (name in ADDRESSES_AND_VALUES and pseudo.TRANSLATED.search(value)):
            yield f"changes with the language: {name}={value}"


@pytest.mark.slow
@pytest.mark.parametrize("who", ["owner", "visitor"])
def test_every_page_is_translatable(who, club, world_in, client_for):
    world = world_in(club)
    in_a_club = {route.name for route in IN_A_CLUB}
    elsewhere = [route for route in AT_THE_ROOT if route.name not in in_a_club or route.name == "home"]
    browser = client_for(world.owner if who == "owner" else None)
    browser.defaults["HTTP_ACCEPT_LANGUAGE"] = "es"
    known_words, faults, translated = NEEDS_NO_MARK | typed_words(world), {}, 0
    with pseudo.pseudo_language():
        for answer in walk(browser, for_players([*IN_A_CLUB, *elsewhere]), world, ask=False):
            translated += bool(pseudo.TRANSLATED.search(answer.text))
            for fault in faults_in(answer, known_words):
                faults.setdefault(fault, answer.route.name)
    assert translated > 50
    assert not faults, "\n".join(f"{route}: {fault}" for fault, route in faults.items())


def test_no_template_has_unmarked_text_in_any_of_its_branches():
    [folder] = settings.TEMPLATES[0]["DIRS"]
    unmarked = {}
    for path in [*folder.rglob("*.html"), *folder.rglob("*.txt")]:
        source = path.read_text()
        if path.parent.name == "moderation" and "translate " not in source:  # only moderators see it
            continue
        texts = pseudo.Page(MARKED_OR_CODE.sub(" ", source)).for_people
        # A block can hold attributes for a tag of another template.
        if found := [text for text in texts if '="' not in text and set(WORD.findall(text)) - NEEDS_NO_MARK]:
            unmarked[path.relative_to(folder).as_posix()] = found
    assert not unmarked, "\n".join(f"{name}: {texts}" for name, texts in unmarked.items())
