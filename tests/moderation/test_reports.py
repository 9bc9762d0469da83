from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import User
from accounts.services import delete_account, personal_data, rename
from clubs import members
from clubs.models import Sanction
from clubs.scope import all_clubs
from games.models.chat import Message
from moderation import tasks
from moderation.models import Appeal, Case, Report
from moderation.services import evidence, reports, sanctions
from tests.games.matches import stored_match
from tests.moderation.steps import case_about, logged, rows, running_table, say, told

BAN = {"kind": "ban", "reason": "Insults", "lasts": "24", "close": "on"}


def test_a_report_keeps_the_chat_around_its_message_and_the_match(client_for, club, member, troll, moderator):
    table = stored_match(club, [member, troll]).table
    lines = [say(table, troll, f"line {number}.") for number in range(40)]
    url = f"{club.url('report')}?message={lines[25].pk}"
    assert "line 25." in client_for(member).get(url).text
    assert "Your report was sent" in client_for(member).post(url, {"topic": "chat"}, follow=True).text
    with all_clubs():
        Message.objects.all().delete()
    rename(troll, "Reformed")
    page = client_for(moderator).get(rows(Case)[0].get_absolute_url()).text
    assert [number for number in range(40) if f"line {number}." in page] == list(range(5, 31))
    assert "Tybalt" in page and "after 1 round" in page and club.url("match", table.id) in page


def test_a_messages_number_does_not_open_the_chat_of_a_table_that_needs_its_link(client, club, member, troll):
    table = running_table(club, member, troll)
    url = f"{club.url('report')}?message={say(table, troll, 'Our secret').pk}"
    assert client.get(url).status_code == 404
    assert "Our secret" in client.get(f"{url}&table={table.id}").text


def test_the_report_page_shows_no_free_text_in_family_mode(client_for, club, member, troll):
    User.objects.filter(pk=member.pk).update(family_mode=True)
    message = say(running_table(club, member, troll), troll, "Not for children")
    response = client_for(member).get(club.url("report"), {"message": message.pk})
    assert response.status_code == 200 and "Not for children" not in response.text


@pytest.mark.parametrize("query", ["", "player=x", "player=%C2%B2", f"message={10**30}", "player=1&table=%00"])
def test_a_broken_link_to_report_is_not_found(client, club, query):
    assert client.get(f"{club.url('report')}?{query}").status_code == 404


def test_a_stranger_to_the_club_cannot_be_reported_into_its_reach(client_for, club, owner, outsider):
    assert client_for(owner).post(f"{club.url('report')}?player={outsider.pk}", {"topic": "name"}).status_code == 404


def test_the_page_after_a_report_blocks_the_player_in_one_press(client_for, club, member, troll):
    browser = client_for(member)
    sent = browser.post(f"{club.url('report')}?player={troll.pk}", {"topic": "spam"}).url
    assert f'action="/accounts/block/{troll.pk}/"' in browser.get(sent).text
    assert "You’ve blocked" in browser.post(f"/accounts/block/{troll.pk}/", {"next": sent}, follow=True).text


def test_a_refused_report_says_why_and_keeps_its_note(client_for, club, member, troll):
    url = f"{club.url('report')}?player="
    assert "Please say what happened" in client_for(member).post(f"{url}{troll.pk}", {"topic": "other"}).text
    page = client_for(member).post(f"{url}{member.pk}", {"topic": "spam", "note": "My long story"}).text
    assert "can’t report yourself" in page and "My long story" in page


def test_reports_on_one_player_merge_until_the_case_is_closed(club, member, owner, troll):
    case = case_about(troll, club, member)
    assert case_about(troll, club, member) == case_about(troll, club, owner) == case
    assert len(rows(Report)) == 2
    reports.close(case, owner, Case.Outcome.DISMISSED)
    assert case_about(troll, club, member) != case


def test_a_player_sends_twenty_reports_an_hour(club, member, troll):
    for number in range(20):
        case_about(troll, club, member, note=str(number))
    with pytest.raises(ValidationError, match="20 reports per hour"):
        case_about(troll, club, member)


def test_whoever_feels_unsafe_is_first_in_the_queue(client_for, club, moderator, member, troll):
    earlier, urgent = case_about(troll, club, member), case_about(member, club, troll, "safety")
    assert list(client_for(moderator).get(club.url("mod")).context["page"]) == [urgent, earlier]


def test_reports_about_a_club_or_its_staff_go_to_the_administrators_alone(
    client_for, club, owner, moderator, member, troll, administrator
):
    client_for(None).post(f"{club.url('report')}?club=1", {"topic": "spam"})
    case_about(moderator, club, member)
    case_about(troll, club, member)
    members.set_moderator(club, owner, moderator, False)  # Neither a demotion nor a promotion opens a case to staff.
    members.set_moderator(club, owner, troll, True)
    assert not client_for(owner).get(club.url("mod")).context["page"]
    assert list(client_for(administrator).get("/mod/site/").context["page"]) == rows(Case) and len(rows(Case)) == 3
    for case in rows(Case):
        reports.close(case, administrator, Case.Outcome.DISMISSED)
    assert "case" not in " ".join(logged(club=club)) and len(logged(club=None)) == 3


def test_a_claimed_case_is_left_to_its_moderator_until_taken_over(client_for, club, owner, moderator, member, troll):
    case, browser = case_about(troll, club, member), client_for(owner)
    reports.claim(case, moderator)
    page = browser.post(case.get_absolute_url(), BAN).text
    assert "Morgan has claimed this case" in page and "Insults" in page and not rows(Sanction)
    browser.post(club.url("mod_work", case.pk), BAN | {"do": "take_over"})
    assert browser.get(case.get_absolute_url()).context["form"]["reason"].value() == "Insults"
    assert browser.post(case.get_absolute_url(), BAN).url == club.url("mod")
    assert "already been closed" in client_for(moderator).post(case.get_absolute_url(), BAN).text
    assert len(rows(Sanction)) == 1


def test_a_case_is_not_closed_over_a_report_that_nobody_has_read(client_for, club, owner, moderator, member, troll):
    case, browser = case_about(troll, club, member), client_for(moderator)
    seen = {"latest": browser.get(case.get_absolute_url()).context["latest"]}
    case_about(troll, club, owner)
    assert "just come in" in told(browser.post(club.url("mod_work", case.pk), {"do": "dismissed", **seen}))
    browser.post(case.get_absolute_url(), BAN | seen)
    assert rows(Case, closed_at=None) == [case] and len(rows(Sanction)) == 1


def test_a_reporter_is_told_once_that_it_was_dealt_with(client_for, club, moderator, member, troll):
    case, browser = case_about(troll, club, member), client_for(member)
    assert "reviewed" not in browser.get("/notices/").text
    reports.close(case, moderator, Case.Outcome.ACTED)
    assert "A moderator reviewed your report" in browser.get("/notices/").text
    assert "Action taken" in browser.get("/standing/").text
    browser.post("/notices/dismiss/")
    assert "reviewed" not in browser.get("/notices/").text


def test_evidence_is_erased_half_a_year_after_its_case_closes(client_for, club, moderator, member, troll):
    old, still_open = case_about(troll, club, member, note="Private"), case_about(member, club, troll)
    with all_clubs():
        Case.objects.filter(pk=old.pk).update(closed_at=timezone.now() - timedelta(days=evidence.KEPT_DAYS + 1))
    tasks.erase_old_evidence()
    assert [report.case_id for report in rows(Report) if report.evidence or report.note] == [still_open.pk]
    assert "has been erased" in client_for(moderator).get(old.get_absolute_url()).text


def test_a_download_has_ones_own_sanctions_and_reports_but_not_who_reported(club, moderator, member, troll):
    case_about(troll, club, member, note="From Mabel")
    sanctions.appeal(sanctions.impose(club, moderator, troll, "mute", "Rude"), troll, "Sorry")
    data = personal_data(troll)
    assert [(row["reason"], row["appeal__text"]) for row in data["sanctions"]] == [("Rude", "Sorry")]
    assert "Mabel" not in str(data) and personal_data(member)["reports_made"][0]["note"] == "From Mabel"


def test_deleting_an_account_takes_the_name_but_not_the_evidence(client_for, club, moderator, member, troll):
    table = running_table(club, member, troll)
    case = case_about(troll, club, member, table=table, message=say(table, troll, "Something vile"))
    sanctions.appeal(sanctions.impose(club, moderator, troll, "mute", "Rude"), troll, "I am Tybalt")
    delete_account(troll)
    pages = "".join(client_for(moderator).get(url).text for url in (case.get_absolute_url(), club.url("mod_log")))
    assert "Something vile" in pages and "Tybalt" not in pages
    assert not rows(Appeal, decided_at=None)


def test_pages_make_as_many_queries_for_many_rows_as_for_one(
    client_for, club, moderator, member, troll, administrator, enrol
):
    table = running_table(club, member, troll)
    urls = [club.url(route) for route in ("mod", "mod_players", "mod_tables", "mod_log")]
    urls += [case_about(troll, club, member).get_absolute_url(), club.url("mod_table", table.id)]
    visits = [(client_for(moderator), url) for url in urls]
    visits += [(client_for(administrator), url) for url in ("/mod/site/", "/mod/site/log/")]
    visits += [(client_for(troll), "/standing/")]

    def grow(name):
        user = enrol(User.objects.create_user(name), club)
        case_about(troll, club, user, table=running_table(club, user, troll), message=say(table, user, name))
        reports.claim(case_about(user, club, troll), moderator)
        case_about(None, club, user)
        for actor in (moderator, administrator):
            sanctions.appeal(sanctions.impose(club, actor, troll, "mute", name), troll, name)

    def queries(browser, url):
        with CaptureQueriesContext(connection) as made:
            assert browser.get(url).status_code == 200
        return len(made)

    grow("First")
    for_one = {url: queries(browser, url) for browser, url in visits}
    for name in ("Second", "Third"):
        grow(name)
    assert {url: queries(browser, url) for browser, url in visits} == for_one
