"""Anybody can create a club, so its staff's powers end at its door."""

import pytest
from django.core.exceptions import ValidationError
from django_scopes import ScopeError

from accounts.blocks import block
from accounts.services import delete_account, personal_data, rename
from clubs import joining, members, settings
from clubs.models import AuditEntry, Sanction
from clubs.permissions import why_cannot_play
from moderation.models import Appeal, Case, Report
from moderation.services import sanctions
from tests.games.matches import stored_match
from tests.moderation.steps import rows

WORDS = "Phone me on 555 0199"


def everything_told(browser, user, club):
    pages = [browser.get(url).text for url in ("/standing/", club.url("notices"), club.url("home"))]
    return " ".join([*pages, str(personal_data(user)), why_cannot_play(user, club) or ""])


def refusal(service, *arguments, **more):
    with pytest.raises(ValidationError) as caught:
        service(*arguments, **more)
    return caught.value.code


def test_a_clubs_sanction_shows_only_in_that_club_and_on_the_standing_page(
    client_for, club, other_club, default_club, owner, troll, administrator
):
    sanctions.impose(club, owner, troll, "warning", WORDS)
    sanctions.impose(None, administrator, troll, "warning", "From the site")
    urls = ["/", "/clubs/", "/notices/", other_club.url("home"), club.url("home"), "/standing/"]
    pages = {url: client_for(troll).get(url).text for url in urls}
    assert [url for url in urls if WORDS in pages[url]] == [club.url("home"), "/standing/"]
    assert all("From the site" in page for page in pages.values())


def test_a_former_member_can_be_kept_from_returning_and_gets_no_text(client_for, club, owner, troll):
    sanctions.impose(club, owner, troll, "warning", ground="spam")
    members.leave(club, troll)
    assert {refusal(sanctions.impose, club, owner, troll, kind, WORDS) for kind in set(Sanction.Kind) - {"ban"}} == {
        "no_power"
    }
    ban = sanctions.impose(club, owner, troll, "ban", WORDS, ground="spam")
    assert refusal(joining.join, club, troll) == "banned"
    sanctions.appeal(ban, troll, ground="sorry")
    sanctions.uphold(ban, owner, WORDS)
    told = everything_told(client_for(troll), troll, club)
    assert "You are banned" in told and "Spam." in told and WORDS not in told


def test_blocking_the_owner_stops_their_words_but_not_their_sanctions(client_for, club, owner, moderator, troll):
    block(troll, owner)
    ban = sanctions.impose(club, owner, troll, "ban", WORDS, ground="chat")
    mute = sanctions.impose(club, moderator, troll, "mute", "Please stop")
    for sanction in (ban, mute):
        sanctions.appeal(sanction, troll)
        sanctions.uphold(sanction, owner, WORDS)
    told = everything_told(client_for(troll), troll, club)
    assert "You are banned" in told and "Please stop" in told and WORDS not in told
    assert WORDS in client_for(owner).get(club.url("mod_player", troll.pk)).text  # or it would give the block away


def test_reasons_and_answers_pass_the_word_filter(club, owner, troll):
    club.extra_words = "turnip"
    club.save()
    assert {refusal(sanctions.impose, club, owner, troll, "mute", text) for text in ("You turnip", "fuck off")} == {
        "bad_word"
    }
    mute = sanctions.impose(club, owner, troll, "mute", "Rude")
    sanctions.appeal(mute, troll)
    assert refusal(sanctions.uphold, mute, owner, "No, turnip") == "bad_word"


def test_a_reason_is_reported_to_the_administrators_even_from_outside_a_private_club(
    client_for, private_club, owner, member, outsider, administrator
):
    warning = sanctions.impose(private_club, owner, member, "warning", WORDS)
    members.leave(private_club, member)
    url = f"/standing/{warning.pk}/report/"
    assert url in client_for(member).get("/standing/").text
    assert client_for(outsider).post(url, {"topic": "safety"}).status_code == 404
    assert "Your report was sent" in client_for(member).post(url, {"topic": "safety"}, follow=True).text
    (case,) = rows(Case, escalated=True, subject=None)
    assert WORDS in client_for(administrator).get(case.get_absolute_url()).text


def test_a_report_about_a_club_or_its_owner_holds_the_reasons_and_answers(
    client_for, club, owner, member, troll, administrator
):
    mute = sanctions.impose(club, owner, troll, "mute", WORDS)
    sanctions.appeal(mute, troll)
    sanctions.uphold(mute, owner, "Meet me at noon")
    for query in ("club=1", f"player={owner.pk}"):
        client_for(member).post(f"{club.url('report')}?{query}", {"topic": "safety"})
    pages = [client_for(administrator).get(case.get_absolute_url()).text for case in rows(Case)]
    assert [WORDS in page and "Meet me at noon" in page for page in pages] == [True, True]


def test_staff_refuse_a_name_only_in_their_club_and_only_while_it_is_kept(club, default_club, owner, troll):
    assert refusal(sanctions.impose, club, owner, troll, "rename", "Offensive") == "no_power"
    sanctions.impose(club, owner, troll, "refusal", ground="name")
    assert troll.username == "Tybalt" and not why_cannot_play(troll, default_club)
    refused = {}
    for name in ("TYBALT", "Mercutio", "Tybalt"):
        rename(troll, name)
        refused[name] = "Your name is not allowed" in (why_cannot_play(troll, club) or "")
    assert refused == {"TYBALT": True, "Mercutio": False, "Tybalt": True}
    delete_account(troll)
    assert not rows(Sanction, name="Tybalt")


def test_a_name_that_staff_report_goes_to_the_administrators(client_for, club, moderator, member, troll):
    for user in (member, moderator):
        client_for(user).post(f"{club.url('report')}?player={troll.pk}", {"topic": "name"})
    assert [(report.reporter, report.case.escalated) for report in rows(Report)] == [(member, False), (moderator, True)]


def test_an_administrator_finds_a_player_by_a_reset_name_and_gives_it_back(
    client_for, club, default_club, owner, troll, administrator
):
    reset = sanctions.impose(club, administrator, troll, "rename", ground="name")
    browser, query = client_for(administrator), {"q": "tybalt"}
    assert list(browser.get("/mod/players/", query).context["page"]) == [troll]
    assert list(browser.get("/admin/accounts/user/", query).context["cl"].result_list) == [troll]
    assert not client_for(owner).get(club.url("mod_players"), query).context["page"]
    sanctions.lift(reset, administrator, "A real name")
    troll.refresh_from_db()
    assert troll.username == "Tybalt"


@pytest.mark.parametrize("trick", ["none", "demote first", "demote after", "remove after"])
def test_a_moderators_appeal_is_for_the_administrators_whatever_the_owner_does(
    client_for, club, owner, moderator, administrator, trick
):
    if trick == "demote first":
        members.set_moderator(club, owner, moderator, False)
    ban = sanctions.impose(club, owner, moderator, "ban", "Disloyal")
    if trick == "remove after":
        members.remove(club, owner, moderator)
    sanctions.appeal(ban, moderator, "The owner bullies children")
    if trick == "demote after":
        members.set_moderator(club, owner, moderator, False)
    assert {refusal(decide, ban, owner, "No") for decide in (sanctions.uphold, sanctions.lift)} == {"no_power"}
    assert "bullies" in client_for(administrator).get("/mod/site/").text
    urls = [club.url("mod"), club.url("mod_players"), club.url("mod_player", moderator.pk), club.url("mod_log")]
    assert not any("bullies" in client_for(owner).get(url).text for url in urls)
    sanctions.uphold(ban, administrator, "Nobody bullies anybody")
    assert not any("bullies" in client_for(owner).get(url).text for url in urls) and not rows(Appeal, decided_at=None)


def test_the_audit_log_keeps_a_code_and_parameters(club, owner, troll):
    mute = sanctions.impose(club, owner, troll, "mute", ground="spam")
    sanctions.lift(mute, owner, "A mistake")
    assert [(entry.code, entry.params, entry.action) for entry in rows(AuditEntry)] == [
        ("muted", {"sanction": mute.pk, "ground": "spam"}, "muted"),
        ("lifted", {"sanction": mute.pk, "kind": "mute"}, "lifted a mute for"),
    ]


def test_a_sanction_cannot_be_deleted_outside_its_clubs_scope(club, owner, troll):
    with pytest.raises(ScopeError):
        sanctions.impose(club, owner, troll, "mute", "Rude").delete()
    assert rows(Sanction)


def test_a_closed_club_offers_no_rematch_and_its_owner_changes_nothing(client_for, club, owner, moderator, member):
    result = club.url("table_result", stored_match(club, [member, owner]).table_id)
    assert "Play again" in client_for(member).get(result).text
    members.close(club, owner)
    assert "Play again" not in client_for(member).get(result).text
    browser = client_for(owner)
    posts = [(club.url(route), {"name": "Renamed"}) for route in ("club_settings", "club_rules", "club_appoint")]
    posts += [(club.url("club_member", member.pk), {"do": do}) for do in ("remove", "promote", "hand_over")]
    assert {browser.post(*post).status_code for post in posts} == {403}
    assert refusal(settings.change, club, owner, {"name": "Renamed"}) == "club_closed"


def test_saving_a_clubs_settings_leaves_the_words_that_a_moderator_added_meanwhile(client_for, club, owner, moderator):
    form = client_for(owner).get(club.url("club_settings")).context["form"]
    client_for(moderator).post(club.url("mod_words"), {"words": "turnip"})
    as_shown = {field.name: field.value() for field in form if field.value()}
    client_for(owner).post(club.url("club_settings"), as_shown | {"name": "Renamed", "extra_words": ""})
    club.refresh_from_db()
    assert (club.name, club.extra_words) == ("Renamed", "turnip")
