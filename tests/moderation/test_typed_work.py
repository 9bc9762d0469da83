"""A refusal loses nothing that was typed, and an open queue keeps up."""

import re
from importlib import import_module

from django.apps import apps

from clubs.models import Role, Sanction
from clubs.scope import all_clubs
from moderation.services import sanctions
from tests.games.challenges.attempts import challenge_in
from tests.moderation.steps import case_about, rows, running_table

BY_SCRIPT = {"Nertz-Form": "1"}


def test_a_refused_action_leaves_the_page_with_its_reason(client_for, club, owner, moderator, member, troll):
    mute, table = sanctions.impose(club, moderator, troll, "mute", "Because"), running_table(club, troll, member)
    review = club.url("mod_review", mute.pk)
    for url, do in [(review, "lift"), (review, "uphold"), (club.url("mod_close_table", table.id), "")]:
        page = client_for(owner).post(url, {"do": do, "reason": "Oh shit"}, headers=BY_SCRIPT)
        assert page.status_code == 422 and '<p class="lead">“shit” isn’t allowed' in page.text, do
    assert client_for(owner).post(review, {"do": "lift", "reason": "Oh well"}, headers=BY_SCRIPT).status_code == 302


def test_a_refused_claim_shows_the_case_anew_with_its_draft(client_for, club, owner, moderator, member, troll):
    case = case_about(troll, club, member)
    url, browser = club.url("mod_work", case.pk), client_for(moderator)
    client_for(owner).post(url, {"do": "claim"})
    assert browser.post(url, {"do": "claim", "lasts": "", "reason": "So far"}, headers=BY_SCRIPT).status_code == 302
    assert "So far" in browser.get(case.get_absolute_url()).text


def test_a_refused_action_in_the_admin_comes_back_as_it_was_sent(client_for, administrator, troll):
    form = {"action": "mute", "_selected_action": troll.pk, "lasts": "168", "reason": "Oh shit"}
    page = client_for(administrator).post("/admin/accounts/user/", form).text
    assert "isn’t allowed" in page
    assert [name for name, value in form.items() if f'name="{name}" value="{value}"' not in page] == []


def test_a_refused_appointment_keeps_the_name(client_for, default_club, administrator, guest):
    page = client_for(administrator).post(default_club.url("club_appoint"), {"name": "Gus"}).text
    assert 'value="Gus"' in page and "has to sign up first" in page


def test_a_name_refused_at_a_challenge_stays_in_its_box(client, default_club, owner):
    url = default_club.url("play_challenge", challenge_in(default_club, owner).id)
    page = client.post(url, {"name": "Big Shit"}, headers=BY_SCRIPT)
    assert page.status_code == 422 and "isn’t allowed" in page.text


def test_a_new_appeal_appears_in_the_part_of_an_open_queue_that_refreshes(client_for, club, moderator, troll):
    mute, browser = sanctions.impose(club, moderator, troll, "mute", "Because"), client_for(moderator)
    polling = r'<div [^>]*id="queue" hx-get="([^"]+)" hx-trigger="every \d+s" hx-select="#queue"'
    address = re.search(polling, browser.get(club.url("mod")).text)[1]
    sanctions.appeal(mute, troll, "It was my brother")
    before, _ = browser.get(address).text.split("It was my brother")
    since_its_start = before[re.search(polling, before).start() :]
    assert since_its_start.count("<div") > since_its_start.count("</div")


def test_upgrading_marks_only_the_sanctions_on_a_clubs_own_staff(club, default_club, owner, moderator, troll, enrol):
    enrol(troll, default_club, Role.MODERATOR)
    for user in (moderator, troll):
        sanctions.impose(club, owner, user, "mute", "Because")
    with all_clubs():
        Sanction.objects.update(on_staff=False)
    import_module("clubs.migrations.0003_sanctions_on_staff").mark_sanctions_on_staff(apps, None)
    assert [sanction.user for sanction in rows(Sanction, on_staff=True)] == [moderator]
