"""Keeping score, through the pages."""

import csv
from datetime import timedelta
from html import unescape

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from accounts import blocks, family, merging
from accounts.models import User
from accounts.services import delete_account
from clubs.models import AuditEntry
from clubs.scope import club_scope
from games.engine.rules import Rules
from games.models import Match, OwnRound, Participant
from games.models.inbox import Notice
from games.models.ranked import RankedResult
from games.models.statistics import Career
from moderation.models import Report
from pads.models import Pad
from pads.services import keeping, saving
from pads.services.scores import scores_of
from pads.tasks import forget_unsaved_pads
from tests.moderation.steps import rows
from tests.pads.steps import counted, pad_with, saved_pad

ROUND = [(20, 0), (9, 4)]


def send(browser, pad, number, played, left, key=None, **more):
    form = {"number": number, "key": key or f"round-{number}", "played": played, "left": left}
    return browser.post(f"{pad.url}round/", form | more)


def scores(pad):
    with club_scope(pad.club):
        return scores_of(Pad.objects.get(pk=pad.pk))


def saved(pad):
    """Each seat of the saved match: its name, total, place, and its member's result."""
    with club_scope(pad.club):
        seats = Match.objects.get(table=pad.id).named_seats()
        return [(str(s), s.total, s.place, *(one.result for one in s.participants.all())) for s in seats]


def text(response):
    return unescape(response.text)


def test_a_visitor_keeps_a_match_to_its_winner_and_corrects_it(default_club, client):
    assert "/pad/" in client.get("/").text
    client.post("/pad/", {"name": [" Mom  & Dad", "", "Zoë,李"], "preset": "Sprint"})
    [pad] = rows(Pad)
    assert [str(seat) for seat in scores(pad).seats] == ["Mom & Dad", "Zoë", "李"]
    send(client, pad, 1, [30, 30, "-"], [0, 0, "-"])
    assert "tie at the top" in text(send(client, pad, 2, [25, 27, 3], [0, 1, 9]))
    assert "Zoë wins!" in send(client, pad, 3, [5, 9, 3], [2, 0, 9]).text
    assert send(client, pad, 4, [5, 9, 3], [2, 0, 9]).json()["code"] == "match_over"
    assert "After round 3" in send(client, pad, 1, [3, 3, 3], [0, 1, 1]).text
    assert scores(pad).totals == (29, 35, -29)


def test_a_round_arrives_once_and_never_replaces_another_pages(club, owner, client_for):
    pad, browser = pad_with(club, owner), client_for(owner)
    assert [send(browser, pad, 1, [20, 9], [0, 4]).status_code for _ in range(2)] == [200, 200]
    assert send(browser, pad, 1, [1, 1], [0, 4], key="other").json()["code"] == "round_taken"
    assert send(browser, pad, 3, [1, 1], [0, 4]).json()["code"] == "not_next_round"
    assert (scores(pad).totals, len(scores(pad).results)) == ((20, 1), 1)


@pytest.mark.parametrize("left", ["", "x", "-3", "1.5", "9" * 5000, "14"])
def test_a_bad_number_changes_nothing(club, owner, client_for, left):
    pad = pad_with(club, owner, ROUND)
    assert send(client_for(owner), pad, 1, [20, 9], [0, left]).status_code == 422
    assert scores(pad).totals == (20, 1)


@pytest.mark.parametrize(
    ("names", "reason"),
    [
        (["Ann"], "2 to 8 names"),
        (list("ABCDEFGHJ"), "2 to 8 names"),
        (["Ann", "ann"], "Two players are named"),
        (["Ann", "B" * 25], "at most 24"),
        (["Ann", "<b>"], "can’t contain"),
        (["Ann", "shit"], "isn’t allowed"),
        (["Ann", "Turnip"], "isn’t allowed"),
    ],
)
def test_names_are_filtered_and_stay_in_their_boxes(default_club, client, names, reason):
    default_club.extra_words = "turnip"
    default_club.save()
    page = text(client.post("/pad/", {"name": names}))
    assert reason in page and f'value="{names[0]}"' in page
    assert not User.objects.exists()


def test_the_link_only_shows(club, owner, member, client_for):
    pad = pad_with(club, owner, ROUND)
    for browser in (client_for(None), client_for(member)):
        page = browser.get(pad.url).text
        assert "Ann" in page and "data-enter" not in page
        assert send(browser, pad, 2, [1, 1], [0, 1]).status_code == 403
        for button in ("remove-round", "stop", "edit", "delete", "save", "move", "take-off", "remove-names"):
            browser.post(f"{pad.url}{button}/", {"number": 1, "name": ["X", "Y"], "to": "aces"})
    assert [row.revision for row in rows(Pad)] == [pad.revision]


def test_names_rules_and_the_end_can_be_changed(club, owner, client_for):
    pad, browser = pad_with(club, owner, ROUND), client_for(owner)
    assert "started with" not in text(browser.post(f"{pad.url}edit/", {"name": ["Al", "Bob", "Cy"], "penalty": 1}))
    assert scores(pad).totals == (20, 5, 0)
    assert "Nobody can be removed" in text(browser.post(f"{pad.url}edit/", {"name": ["Al", "", "Cy"]}))
    send(browser, pad, 2, [1, 1, 1], [0, 9, 9])
    assert "started with 5" in text(browser.post(f"{pad.url}edit/", {"name": ["Al", "Bob", "Cy"], "nertz_size": 5}))
    for _ in range(2):
        browser.post(f"{pad.url}remove-round/", {"number": 2})
    browser.post(f"{pad.url}stop/")
    assert (scores(pad).verdict.winner, scores(pad).verdict.placed) == (0, 2)
    browser.post(f"{pad.url}stop/", {"resume": ""})
    assert not scores(pad).is_over


def test_a_match_of_fixed_rounds_can_end_in_a_tie(club, owner):
    with club_scope(club):
        pad = keeping.open_pad(club, owner, ["Ann", "Bob"], Rules(), rounds=1)
        keeping.enter_round(pad, owner, 1, counted(1, [(9, 0), (11, 1)]))
        saving.save_to_history(pad, owner, {0: owner})
    assert saved(pad) == [("Olive", 9, 1, "tied"), ("Bob", 9, 1)]


def test_a_saved_match_is_marked_everywhere_and_counts_in_no_figure(club, owner, member, client_for):
    pad, browser = pad_with(club, owner, ROUND, names=["Olive", "Mom"]), client_for(owner)
    assert "Finish the match" in text(browser.post(f"{pad.url}save/", {"member_0": "Olive"}))
    browser.post(f"{pad.url}stop/")
    assert 'name="member_0" value="Olive"' in browser.get(f"{pad.url}save/").text
    for _ in range(2):
        browser.post(f"{pad.url}save/", {"member_0": "Olive", "member_1": "mabel"})
    assert saved(pad) == [("Olive", 20, 1, "won"), ("Mabel", 1, 2, "lost")]
    assert [(notice.user, notice.path) for notice in Notice.objects.all()] == [(member, pad.url)]
    for page in (club.url("history"), club.url("player", member.pk), club.url("match", pad.id)):
        assert "Entered by hand" in browser.get(page, follow=True).text
    [line] = csv.DictReader(browser.get(club.url("player_csv", member.pk)).text.splitlines())
    assert (line["Entered by hand"], line["Result"], line["Rating"]) == ("yes", "lost", "")
    gone = [club.url(route, pad.id, 1) for route in ("replay", "review")]
    gone += [club.url(route, pad.id) for route in ("record", "table")]
    assert {browser.get(page).status_code for page in gone} == {404}
    assert rows(Career) == rows(OwnRound) == rows(RankedResult) == []


def test_a_correction_corrects_the_saved_match(club, owner, member, client_for):
    pad, browser = saved_pad(club, owner, member), client_for(owner)
    send(browser, pad, 1, [6, 14, 30], [5, 2, 0])
    assert saved(pad) == [("Olive", -4, 3, "lost"), ("Mabel", 10, 2, "lost"), ("Cy", 30, 1)]
    assert 'class="winner"' in browser.get(club.url("history")).text
    send(browser, pad, 1, [6, 14, 20], [5, 2, 0])
    assert saved(pad)[0] == ("Olive", -4, 3, "unfinished")
    send(browser, pad, 2, [1, 30, 1], [5, 0, 5])
    assert saved(pad)[1] == ("Mabel", 40, 1, "won")


def test_a_member_takes_themselves_off_for_good(club, owner, member, client_for):
    pad, keeper = saved_pad(club, owner, member), client_for(owner)
    client_for(member).post(f"{pad.url}take-off/")
    assert "took themselves off" in text(keeper.post(f"{pad.url}save/", {"member_2": "Mabel"}))
    assert "took themselves off" in text(keeper.post(f"{pad.url}edit/", {"name": ["Ann", "Mabel", "Cy"]}))
    send(keeper, pad, 1, [30, 15, 6], [0, 2, 5])
    assert saved(pad)[1] == ("Player 2", 11, 2)
    assert not any(name in keeper.get(pad.url).text for name in ("Mabel", "Bob"))


def test_outsiders_blockers_and_others_children_cannot_be_named(club, default_club, owner, member, moderator, outsider):
    blocks.block(member, owner)
    family.set_family_mode(moderator, True)
    for where, user in [(club, outsider), (club, member), (default_club, moderator)]:
        with pytest.raises(ValidationError, match="can’t be named here"):
            saved_pad(where, owner, user)
    assert rows(Match) == [] and not Notice.objects.exists()
    assert saved(saved_pad(club, owner, moderator))[1][0] == "Morgan"


def test_a_pad_from_the_front_page_moves_to_a_club_and_its_link_follows(
    default_club, private_club, other_club, owner, member, outsider, client_for
):
    pad, browser = pad_with(default_club, owner, ROUND), client_for(owner)
    browser.post(f"{pad.url}move/", {"to": "jokers"})
    assert rows(Pad)[0].club == default_club
    browser.post(f"{pad.url}move/", {"to": "kitchen"})
    assert client_for(member).get(pad.url).url == private_club.url("pad", pad.id)
    assert client_for(outsider).get(pad.url).status_code == 404


def test_family_mode_numbers_the_players_of_a_strangers_pad(default_club, club, owner, member, client_for):
    family.set_family_mode(member, True)
    child, names = client_for(member), ["Zebedee", "Bob"]
    strangers = pad_with(default_club, owner, ROUND, names=names)
    for page in (strangers.url, f"{strangers.url}sheet/", f"/report/?pad={strangers.id}"):
        assert "Zebedee" not in (shown := child.get(page).text) and "Player 1" in shown
    for own in (pad_with(club, owner, names=names), pad_with(default_club, member, names=names)):
        assert "Zebedee" in child.get(own.url).text


def test_a_report_quotes_the_names_and_a_moderator_removes_them(club, owner, member, moderator, client_for):
    pad, staff = saved_pad(club, member, owner), client_for(moderator)
    client_for(owner).post(f"{club.url('report')}?pad={pad.id}", {"topic": "spam"})
    staff.post(f"{pad.url}remove-names/")
    assert saved(pad)[2][0] == "Player 3" and rows(AuditEntry, code="removed_pad_names")
    assert "<bdi>Cy</bdi>" in staff.get(rows(Report)[0].case.get_absolute_url()).text


def test_only_an_unsaved_pad_is_forgotten(club, owner, member, client_for):
    old, kept = pad_with(club, owner), saved_pad(club, owner, member)
    Pad._base_manager.update(changed_at=timezone.now() - timedelta(days=30))
    new = pad_with(club, owner)
    assert client_for(owner).get(old.url).status_code == 404
    forget_unsaved_pads()
    assert set(rows(Pad)) == {kept, new}
    delete_account(owner)
    assert rows(Pad) == [kept] and str(scores(kept).seats[0]) == "Player 1"


def test_a_guest_who_turns_out_to_be_the_keeper_has_one_seat(club, owner, guest, enrol):
    pad = saved_pad(club, owner, enrol(guest, club))
    merging.merge(guest, owner)
    assert saved(pad)[:2] == [("Olive", 30, 1, "won"), ("Bob", 10, 2)] and len(rows(Participant)) == 1
