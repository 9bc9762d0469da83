from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from accounts.models import SiteSettings
from accounts.services import rename
from clubs import joining, members
from clubs.models import AuditEntry, Club, Sanction
from clubs.permissions import why_cannot_chat, why_cannot_play, why_cannot_play_ranked
from clubs.scope import all_clubs, club_scope
from games.live.store import NEVER, START, to_row
from games.models import Table
from games.models.ranked import Rating
from games.services import archive, chat, logs, runtime, seats
from games.services.challenges import attempts
from moderation import tasks
from moderation.services import sanctions, site
from moderation.services import tables as moderated
from tests.games.challenges.attempts import challenge_in
from tests.games.matches import played_log, stored_match
from tests.moderation.steps import logged, rows, running_table, say, told

DAY = timedelta(days=1)
CHECKS = {"play": why_cannot_play, "chat": why_cannot_chat, "ranked": why_cannot_play_ranked}


def stopped(user, club):
    return {name for name, check in CHECKS.items() if check(user, club)}


@pytest.mark.parametrize(
    ("kind", "stops"), [("warning", set()), ("mute", {"chat"}), ("bar", {"ranked"}), ("ban", set(CHECKS))]
)
def test_a_sanction_stops_its_own_things_in_its_own_club_until_it_expires(
    club, default_club, moderator, troll, kind, stops
):
    sanctions.impose(club, moderator, troll, kind, "Rude", DAY)
    assert (stopped(troll, club), stopped(troll, default_club)) == (stops, set())
    with all_clubs():
        Sanction.objects.exclude(expires=None).update(expires=timezone.now())
    assert not stopped(troll, club)


def test_plain_text_says_how_long_a_sanction_lasts_which_holds_in_every_zone(club, moderator, troll):
    sanctions.impose(club, moderator, troll, "ban", "Shorter", timedelta(hours=1))
    sanctions.impose(club, moderator, troll, "ban", "Insults", DAY)
    assert why_cannot_play(troll, club) == "You are banned in Harbour Aces for 1 day from now. Reason: Insults"
    assert [entry.detail for entry in rows(AuditEntry)] == ["For 1 hour. Shorter", "For 1 day. Insults"]
    sanctions.impose(club, moderator, troll, "ban", "Again")
    assert why_cannot_play(troll, club) == "You are banned in Harbour Aces for good. Reason: Again"


def test_a_site_wide_ban_holds_everywhere_and_stops_founding_and_joining(
    club, default_club, other_club, administrator, troll
):
    sanctions.impose(None, administrator, troll, "ban", "Spam")
    assert stopped(troll, club) == stopped(troll, default_club) == set(CHECKS)
    for attempt in (lambda: members.found(Club(name="Refuge"), troll), lambda: joining.join(other_club, troll)):
        with pytest.raises(ValidationError, match="banned on this site"):
            attempt()


def test_leaving_a_club_is_no_way_round_its_ban(club, owner, troll):
    sanctions.impose(club, owner, troll, "ban", "Spam")
    members.leave(club, troll)
    with pytest.raises(ValidationError, match="banned"):
        joining.accept_invite(club, joining.create_invite(club, owner, None).token, troll)


@pytest.mark.parametrize("reason", ["", " \n\0", "x" * 501])
def test_nothing_is_imposed_without_a_reason_that_fits(club, moderator, troll, reason):
    with pytest.raises(ValidationError, match="reason"):
        sanctions.impose(club, moderator, troll, "ban", reason)
    assert not rows(Sanction) and not logged()


def test_a_double_click_imposes_once_but_a_corrected_term_counts(club, moderator, troll):
    for lasts in (DAY, DAY, 7 * DAY, None, None):
        sanctions.impose(club, moderator, troll, "mute", "Rude", lasts)
    assert logged() == ["muted"] * 3


def test_a_warning_is_put_away_but_a_ban_stays_on_its_clubs_pages(client_for, club, moderator, troll, member):
    browser = client_for(troll)
    imposed = [sanctions.impose(club, moderator, troll, kind, f"A {kind}") for kind in ("warning", "ban")]
    client_for(member).post("/notices/dismiss/", {"sanction": imposed[0].pk})
    assert "A warning" in browser.get(club.url("notices")).text
    for sanction in imposed:
        browser.post("/notices/dismiss/", {"sanction": sanction.pk})
    page = browser.get(club.url("notices")).text
    assert "A ban" in page and "A warning" not in page and "A ban" not in browser.get("/notices/").text


@pytest.mark.parametrize(("do", "news"), [("lift", "was lifted"), ("uphold", "appeal was denied")])
def test_a_sanction_is_appealed_once_and_the_player_gets_the_answer(client_for, club, moderator, troll, do, news):
    ban, browser = sanctions.impose(club, moderator, troll, "ban", "Rude"), client_for(troll)
    url = f"/standing/{ban.pk}/appeal/"
    assert client_for(moderator).post(url, {"text": "Not mine"}).status_code == 404
    browser.post(url, {"text": "It was my brother"})
    assert "appeal once" in browser.post(url, {"text": "Again"}).text
    assert "It was my brother" in client_for(moderator).get(club.url("mod")).text
    client_for(moderator).post(club.url("mod_review", ban.pk), {"do": do, "reason": "Thought it over"})
    assert news in browser.get(club.url("notices")).text and "Thought it over" in browser.get("/standing/").text
    assert bool(stopped(troll, club)) == (do == "uphold")
    assert "It was my brother" not in client_for(moderator).get(club.url("mod")).text
    assert browser.post(url, {"text": "A third time"}).context["form"].errors


def test_an_appeal_by_staff_or_against_an_administrator_goes_to_the_administrators(
    client_for, club, owner, moderator, troll, administrator
):
    for where, actor, user in [(club, owner, moderator), (club, administrator, troll), (None, administrator, troll)]:
        sanctions.appeal(sanctions.impose(where, actor, user, "mute", "Rude"), user, "Unfair")
    assert not client_for(owner).get(club.url("mod")).context["appeals"]
    assert len(client_for(administrator).get("/mod/site/").context["appeals"]) == 3


def test_a_player_whose_name_is_reset_is_told_their_new_one_on_every_page(client_for, club, administrator, troll):
    sanctions.impose(club, administrator, troll, "rename", "Offensive")
    assert troll.username != "Tybalt" and troll.username in client_for(troll).get("/notices/").text


def test_a_reset_name_still_logs_in_and_is_out_of_use_until_the_reset_is_withdrawn(
    client, member, troll, administrator
):
    troll.set_password("thirteen cards")
    troll.save()
    first, _ = (sanctions.impose(None, administrator, troll, "rename", reason) for reason in ("Offensive", "Unlucky"))
    client.post("/accounts/login/", {"login": "tybalt", "password": "thirteen cards"})
    assert client.session["_auth_user_id"] == str(troll.pk)
    for user in (troll, member):
        with pytest.raises(ValidationError, match="removed that name"):
            rename(user, "TYBALT")
    with all_clubs():  # as 0.1 stored it
        Sanction.objects.update(name="")
    sanctions.lift(first, administrator, "A real name")
    rename(troll, "Tybalt")
    assert troll.username == "Tybalt"


def test_a_ban_gives_a_bot_the_seats_of_a_player_who_is_not_connected_in_that_club_only(
    committed, club, default_club, moderator, member, troll
):
    here, elsewhere = running_table(club, troll, member), running_table(default_club, troll, member)
    with committed():
        sanctions.impose(club, moderator, troll, "ban", "Rude")
    assert [logs.look(table).seats[0].left for table in (here, elsewhere)] == [True, False]
    assert logs.look(here).seats[0].bot


def test_a_ban_still_reaches_open_sockets_when_its_task_cannot_be_sent(committed, monkeypatch, club, moderator, troll):
    heard = []
    monkeypatch.setattr(tasks.vacate_seats, "delay", Mock(side_effect=OSError("The broker is down")))
    monkeypatch.setattr(runtime, "publish", lambda group, message: heard.append(message["type"]))
    with committed():
        sanctions.impose(club, moderator, troll, "ban", "Rude")
    assert "recheck" in heard


def test_a_banned_player_leaves_the_leaderboard_until_the_ban_is_lifted(client, club, moderator, member, troll):
    stored_match(club, [troll, member], "ranked", levels=[10, 1])
    board = club.url("leaderboard")
    assert "Tybalt" in client.get(board).text
    ban = sanctions.impose(club, moderator, troll, "ban", "Cheating")
    assert "Tybalt" not in client.get(board).text
    sanctions.lift(ban, moderator, "A mistake")
    assert "Tybalt" in client.get(board).text


def test_a_removed_player_is_told_why_and_cannot_come_back(client_for, club, moderator, member, troll):
    table = running_table(club, troll, member)
    url = club.url("mod_remove_player", table.id, troll.pk)
    client_for(moderator).post(url, {"reason": "Stalling"})
    assert "Stalling" in client_for(troll).get(club.url("notices")).text
    with club_scope(club), pytest.raises(ValidationError, match="You were removed"):
        seats.sit(table, troll)
    assert "no longer at this table" in told(client_for(moderator).post(url, {"reason": "Twice"}))
    assert logged() == ["removed from a table"]


def test_a_removed_message_is_shown_to_nobody(club, moderator, member, troll):
    table = running_table(club, troll, member)
    rude, kind = say(table, troll, "Rude"), say(table, member, "Kind")
    moderated.remove_message(rude, moderator, "Rude")
    with club_scope(club):
        assert chat.shown_to(table, member, ()) == [kind]


def test_voiding_a_match_takes_back_its_ratings_once(club, moderator, member, troll):
    stored_match(club, [troll, member], "ranked", levels=[1, 10])
    before = {rating.user_id: rating.mu for rating in rows(Rating)}
    match = stored_match(club, [troll, member], "ranked", levels=[10, 1])
    assert {rating.user_id: rating.mu for rating in rows(Rating)} != before
    moderated.void(match, moderator, "A script")
    assert {rating.user_id: rating.mu for rating in rows(Rating)} == before
    with pytest.raises(ValidationError, match="already"):
        moderated.void(match, moderator, "A script")


def test_closing_a_club_closes_its_tables_and_no_others(committed, club, default_club, administrator, member, troll):
    here, elsewhere = running_table(club, troll, member), running_table(default_club, troll, member)
    with committed():
        site.close_club(club, administrator, "Abuse")
    assert [logs.look(table).ending for table in (here, elsewhere)] == ["closed", None]


def test_a_clubs_words_are_typed_any_way_and_then_filter_its_chat(client_for, club, moderator, member, troll):
    browser = client_for(moderator)
    assert "has no letter, digit or emoji" in browser.post(club.url("mod_words"), {"words": "***"}).text
    browser.post(club.url("mod_words"), {"words": " turnip, swede*\r\n\r\nturnip"})
    club.refresh_from_db()
    assert club.extra_words == "turnip\nswede*"
    assert "would be blocked" in browser.get(club.url("mod_words"), {"q": "T Ü R N I P"}).text
    with club_scope(club), pytest.raises(ValidationError, match="not allowed"):
        chat.say(running_table(club, troll, member), troll, text="You turnip")


def test_a_clubs_words_keep_a_members_name_from_its_tables_but_never_its_owners(club, default_club, owner, troll):
    club.extra_words = "tybalt\nolive"
    assert "Your name has a word" in why_cannot_play(troll, club)
    assert not stopped(owner, club) and not stopped(troll, default_club)
    rename(troll, "Mercutio")
    assert not stopped(troll, club)


def test_an_administrator_closes_registration_and_puts_up_a_notice(client_for, default_club, administrator):
    client_for(administrator).post("/mod/site/", {"notice": "Back at noon"})
    assert not SiteSettings.current().registration_open and "Back at noon" in client_for(None).get("/").text
    assert logged() == ["closed registration", "put up a notice"]


def test_the_dashboard_counts_tables_and_hears_the_worker(client_for, club, administrator, member, troll):
    running_table(club, troll, member)
    assert not client_for(administrator).get("/mod/site/").context["figures"]["tasks"]
    tasks.heartbeat()
    figures = client_for(administrator).get("/mod/site/").context["figures"]
    assert (figures["playing"], figures["waiting"], figures["unarchived"], figures["tasks"]) == (1, 0, 0, True)


def test_the_dashboard_counts_rounds_that_are_only_in_a_log(club, member, troll):
    first, *rest = map(to_row, played_log([troll, member]))
    with club_scope(club):
        table = Table.objects.create(club=club, kind_name="casual", size=2)
    runtime.run(lambda hub: hub.store.create(table.id, first, NEVER))
    runtime.run(lambda hub: hub.store.append(table.id, START.after([first]), rest, None, True))
    with all_clubs():
        assert site.figures()["unarchived"] == 1
        archive.archive_table(table.id)
        assert site.figures()["unarchived"] == 0


def test_an_attempt_that_waits_for_days_and_cannot_be_watched_is_no_live_table(client_for, club, administrator, troll):
    with club_scope(club):
        table = attempts.enter(challenge_in(club, troll), troll).table
    browser = client_for(administrator)
    assert not browser.get(club.url("mod_tables")).context["page"]
    assert browser.get("/mod/site/").context["figures"]["waiting"] == 0
    page = browser.get(club.url("mod_table", table.id)).text
    assert "Close the table" in page and club.url("mod_remove_player", table.id, troll.pk) not in page


def test_a_sanctions_end_is_left_for_the_browser_to_put_into_its_own_zone(client_for, club, moderator, troll):
    Club.objects.filter(pk=club.pk).update(time_zone="Asia/Tokyo")
    end = sanctions.impose(club, moderator, troll, "mute", "Rude", DAY).expires
    local = f'until <time datetime="{end.isoformat()}" data-local>{end:%b} {end.day}, {end:%Y, %H:%M} UTC</time>'
    assert client_for(troll).get("/standing/").text.count(local) == 1
    assert local in client_for(moderator).get(club.url("mod_players")).text
