from html.parser import HTMLParser

import pytest
from django.template import Context, Template

from accounts.models import User
from nertz_site.direction import VARIABLE_IN_TEXT
from tests.walker.routes import IN_A_CLUB
from tests.walker.walk import walk
from tests.walker.world import WORDS

HEBREW = "שלום לכולם!"


def rendered(source, **context):
    return Template(VARIABLE_IN_TEXT.sub(r"{{ \g<variable>|isolate }}", source)).render(Context(context))


def test_right_to_left_text_is_isolated_and_still_escaped():
    assert rendered("<p>{{ text }} {{ score|add:1 }}</p>", text="שלום <3", score=1) == "<p>\u2068שלום &lt;3\u2069 2</p>"
    assert rendered("{{ user }} won", user=User(username="Lee דנה")) == "\u2068Lee דנה\u2069 won"


def test_the_variables_of_a_translated_sentence_are_isolated_too():
    source = (
        "{% blocktranslate with host=table.host count n=1 %}{{ host }}, {{ text }}: {{ n }}"
        "{% plural %}{{ n }}{% endblocktranslate %}"
    )
    page = rendered(source, table={"host": User(username="דנה")}, text="שלום <3")
    assert page == "\u2068דנה\u2069, \u2068שלום &lt;3\u2069: 1"


@pytest.mark.parametrize(
    "source",
    [
        '<input {% if 2 > 1 %}required{% endif %} value="{{ text }}">',
        "<textarea>{{ text }}</textarea>",
        "<bdi>{{ text }}</bdi>",
        '<p dir="auto" class="note">{{ text }}</p>',
        "{{ sentence }}",
    ],
)
def test_values_sentences_and_what_has_its_own_direction_are_left_alone(source):
    page = rendered(source, text=HEBREW, sentence=f"{HEBREW} challenged you")
    assert HEBREW in page and "\u2068" not in page


class LooseText(HTMLParser):
    """Collects right-to-left text that takes its direction from the page."""

    def __init__(self, page):
        super().__init__()
        self.open, self.seen, self.loose = [], 0, []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.open.append((tag, tag in ("bdi", "textarea") or ("dir", "auto") in attributes))

    def handle_endtag(self, tag):
        while self.open and self.open.pop()[0] != tag:
            pass

    def handle_data(self, text):
        self.seen += HEBREW in text
        if HEBREW in text.replace(f"\u2068{HEBREW}", "") and not any(own for _, own in self.open[-2:]):
            self.loose.append(text.strip())


def test_what_people_write_has_its_own_direction_on_every_page(club, world_in, client_for, monkeypatch):
    for kind in "description", "chat", "report", "sanction", "appeal":
        monkeypatch.setitem(WORDS, kind, f"{HEBREW} Nertz?")
    world = world_in(club)
    pages = {
        (answer.route.name, answer.method): LooseText(answer.text)
        for answer in walk(client_for(world.owner), IN_A_CLUB, world)
    }
    assert sum(page.seen for page in pages.values()) > 5
    assert {route: page.loose for route, page in pages.items() if page.loose} == {}
