"""The crowd benchmark is too slow for the suite, so this holds the pages to the markup that it reads."""

import json

import pytest

from bench.crowds.markup import CALL, MOMENT, NEWS, PLAYING_TABLE, fragments_in
from tests.events.steps import event_in, get_ready, people_at, start

pytestmark = pytest.mark.usefixtures("in_club")


def test_a_simulated_browser_finds_its_call_and_sees_its_table_start(club, owner, member, client_for):
    event, browser = event_in(club, owner, [owner, member]), client_for(member)
    before = browser.get(event.url).text
    assert NEWS.findall(before)[0].endswith(f"/ws/events/{event.id}/")
    (panel,) = (fragment for fragment in fragments_in(before) if "nertz:moment" in fragment.delays_s)
    assert 0 < panel.delays_s["nertz:event"] < 1 and not CALL.search(before)

    (table,) = start(event)
    assert CALL.findall(browser.get(panel.path).text) == [table.table.url]
    assert any("event-waiting" in fragment.classes for fragment in fragments_in(browser.get(table.table.url).text))

    get_ready(table, *people_at(table))
    after = browser.get(event.url).text
    assert MOMENT.findall(after) != MOMENT.findall(before)
    assert PLAYING_TABLE.findall(json.dumps(after)) == [str(table.pk)]
