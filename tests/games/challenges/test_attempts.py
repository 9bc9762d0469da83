from functools import partial

import pytest
from django.core.exceptions import ValidationError

from accounts.blocks import block
from accounts.services import delete_account
from clubs import members
from clubs.models import Membership, Sanction
from clubs.scope import club_scope
from games.engine.record import Record, SeatRecord
from games.engine.replay import outcome
from games.live import decide
from games.models import Table
from games.models.challenges import Audience, Entrant
from games.services import archive, logs, runtime
from games.services.challenges import attempts, results
from games.tasks.challenges import keep_deadlines
from moderation.services import sanctions
from tests.games.challenges.attempts import challenge_in, is_closed, move_deadline, notices, opening, play
from tests.threads import at_once


def test_everybody_gets_the_same_deal_and_the_same_play_gives_the_same_rounds(club, owner, member, moderator):
    challenge = challenge_in(club, owner, member, moderator, rounds=2)
    first, same, slower = (play(challenge, *who).table for who in [(owner, 7), (member, 7), (moderator, 1)])
    with club_scope(club):
        first, same, slower = (table.match.record().rounds for table in (first, same, slower))
    assert len(first) == 2 and first == same
    assert [round.decks for round in slower] == [round.decks for round in first]
    assert slower[0].events != first[0].events and first[0].decks != first[1].decks


def test_two_challenges_share_neither_cards_nor_seed(club, owner):
    one, other = challenge_in(club, owner), challenge_in(club, owner)
    assert one.deals != other.deals and one.seed != other.seed


@pytest.mark.django_db(transaction=True)
def test_tabs_that_press_play_at_once_get_one_table(club, owner, member, client_for):
    challenge = challenge_in(club, owner)
    tabs = [partial(client_for(member).post, club.url("play_challenge", challenge.id)) for _ in range(4)]
    destinations = {response.url for response in at_once(*tabs)}
    with club_scope(club):
        assert destinations == {Table.objects.get().url}


def test_an_attempt_is_resumed_between_rounds_and_spent_after_the_last(club, owner, client_for):
    challenge = challenge_in(club, owner, rounds=2)
    press_play = partial(client_for(owner).post, club.url("play_challenge", challenge.id), follow=True)
    entrant = play(challenge, owner, rounds=1)
    assert press_play().redirect_chain == [(entrant.table.url, 302)]
    assert play(challenge, owner).table == entrant.table
    assert "You’ve already used your one try." in press_play().text


def test_the_table_has_the_challenges_deadline_and_no_target(club, owner):
    challenge = challenge_in(club, owner, rounds=3)
    with club_scope(club):
        opened = opening(attempts.enter(challenge, owner).table)
    assert (opened.rules.target, opened.rules.max_rounds, len(opened.deals)) == (500, 3, 3)
    assert opened.closes_at == int(challenge.closes_at.timestamp() * 1000)


def test_a_ghost_is_the_round_as_it_stood_at_each_moment(club, owner):
    entrant = play(challenge_in(club, owner), owner)
    with club_scope(club):
        record = entrant.table.match.record()
    [round], [ghost] = record.rounds, entrant.ghosts
    assert ghost.steps[0] == (0, 5, -10) and ghost.ms == round.events[-1].t
    for t in range(0, ghost.ms + 3000, 3000):
        so_far = type(round)(round.decks, tuple(event for event in round.events if event.t <= t))
        [then] = outcome(Record((SeatRecord(),) * 3, (so_far,), record.rules))["rounds"]
        _, left, points = [step for step in ghost.steps if step[0] <= t][-1]
        assert (left, points) == (len(then["hands"][0]["nertz"].split()), then["scores"][0])


def test_ghosts_are_of_the_others_who_played_that_round_and_are_not_blocked(club, owner, member, moderator, client_for):
    challenge = challenge_in(club, owner, rounds=2)
    play(challenge, owner)
    play(challenge, moderator, rounds=1)
    address = club.url("ghosts", play(challenge, member, rounds=1).table_id)

    def names():
        return [[ghost["name"] for ghost in round] for round in client_for(member).get(address).json()["rounds"]]

    assert names() == [["Olive", "Morgan"], ["Olive"]]
    block(moderator, member)
    assert names() == [["Olive"], ["Olive"]]


def test_standings_go_by_points_and_then_by_time(club, owner, member, moderator, outsider):
    challenge = challenge_in(club, owner)
    scores = {owner: (10, 900), member: (10, 800), moderator: (11, 5000), outsider: (10, 800)}
    with club_scope(club):
        for user, (points, ms) in scores.items():
            result = {"points": points, "time_ms": ms, "rounds_played": 1, "finished": True}
            Entrant.objects.update_or_create(club=club, challenge=challenge, user=user, defaults=result)
        rows = list(results.standings(challenge))
        assert [(str(row), row.place) for row in rows] == [("Morgan", 1), ("Mabel", 2), ("Otto", 2), ("Olive", 4)]
        assert [results.standing_of(row).place for row in rows] == [1, 2, 2, 4]


def test_a_round_that_was_never_played_counts_as_untouched(club, owner):
    entrant = play(challenge_in(club, owner, rounds=3), owner, rounds=1, then_expire=True)
    assert entrant.finished and entrant.points == entrant.ghosts[0].points - 2 * 10


def test_it_is_final_when_all_who_were_named_have_played_or_declined(club, owner, member, moderator, client_for):
    challenge = challenge_in(club, owner, member, moderator)
    play(challenge, owner)
    play(challenge, member)
    assert not is_closed(challenge)
    client_for(moderator).post(club.url("decline_challenge", challenge.id))
    assert is_closed(challenge)
    declined = "Morgan declined the challenge in Harbour Aces"
    assert notices(owner) == [declined, "The results are in for your challenge in Harbour Aces"]
    assert notices(member)[1:] == [declined, "The results are in for Olive’s challenge in Harbour Aces"]
    assert notices(moderator) == [], "the invitation would lead to a page that they can no longer see"


@pytest.mark.parametrize("audience", [Audience.NAMED, Audience.CLUB])
def test_the_invited_are_told_when_a_challenge_is_withdrawn(club, owner, member, client_for, audience):
    challenge = challenge_in(club, owner, *[member] * (audience == Audience.NAMED), audience=audience)
    client_for(owner).post(club.url("end_challenge", challenge.id))
    assert notices(member)[1:] == ["Olive canceled their challenge in Harbour Aces"]
    assert client_for(member).get(challenge.url).status_code == 200


def test_a_banned_creator_cannot_withdraw_their_challenge(club, owner, member, client_for):
    challenge = challenge_in(club, member, owner)
    with club_scope(club):
        Sanction.objects.create(club=club, user=member, kind="ban", reason="Rudeness")
    client_for(member).post(club.url("end_challenge", challenge.id))
    assert not is_closed(challenge)


def test_a_notice_stops_leading_into_a_private_club_that_its_reader_has_left(private_club, owner, member, client_for):
    challenge = challenge_in(private_club, owner, member)
    assert challenge.url in client_for(member).get("/inbox/").text
    members.leave(private_club, member)
    page = client_for(member).get("/inbox/").text
    assert "Olive challenged you" in page and challenge.url not in page


def test_declining_does_not_give_an_attempt_back(club, owner, member, client_for):
    challenge = challenge_in(club, owner)
    table = play(challenge, member).table
    client_for(member).post(club.url("decline_challenge", challenge.id))
    with club_scope(club):
        assert attempts.enter(challenge, member).table == table


def test_a_challenge_to_the_club_is_final_when_every_member_has_played(club, owner, member, moderator):
    challenge = challenge_in(club, owner, audience=Audience.CLUB)
    for user in (owner, member, moderator):
        assert not is_closed(challenge)
        play(challenge, user)
    assert is_closed(challenge)


def test_only_its_creator_ends_a_challenge_by_link_and_not_under_a_player(club, owner, member, client_for):
    challenge = challenge_in(club, owner, rounds=2)
    end = club.url("end_challenge", challenge.id)
    play(challenge, owner)
    play(challenge, member, rounds=1)
    client_for(owner).post(end)
    play(challenge, member)
    client_for(member).post(end)
    assert not is_closed(challenge)
    client_for(owner).post(end)
    assert is_closed(challenge)


@pytest.mark.django_db(transaction=True)
def test_the_reminder_and_the_result_come_once_with_several_workers(club, owner, member):
    challenge = challenge_in(club, owner, member)
    play(challenge, owner)
    keep_deadlines()
    assert len(notices(member)) == 1
    for hours in (5, -1):
        move_deadline(challenge, hours=hours)
        at_once(*[keep_deadlines] * 3)
    assert [text.split(" for ")[0] for text in notices(member)[1:]] == ["Time is almost up", "The results are in"]
    assert len(notices(owner)) == 1 and is_closed(challenge)


def test_after_an_outage_nobody_enters_late_or_is_reminded_in_vain(club, owner, member):
    challenge = challenge_in(club, owner, member)
    play(challenge, owner)
    move_deadline(challenge, days=-3)
    with club_scope(club), pytest.raises(ValidationError, match="is over"):
        attempts.enter(challenge, member)
    keep_deadlines()
    assert notices(member)[1:] == ["The results are in for Olive’s challenge in Harbour Aces"]


def test_the_standings_wait_for_a_table_that_has_yet_to_be_archived(club, owner, monkeypatch):
    monkeypatch.setattr(runtime, "_report_marked", lambda table_id: None)
    challenge = challenge_in(club, owner)
    with club_scope(club):
        table = attempts.enter(challenge, owner).table
    move_deadline(challenge, seconds=-1)
    keep_deadlines()
    assert not is_closed(challenge)
    logs.submit(table, partial(decide.close, ending="expired"))
    archive.archive_table(table.id)
    assert is_closed(challenge) and not notices(owner)


def test_a_deleted_account_stays_nameless_in_the_standings_and_is_not_waited_for(
    club, owner, member, moderator, client_for
):
    challenge = challenge_in(club, owner, member, moderator)
    play(challenge, owner)
    play(challenge, member)
    delete_account(member)
    delete_account(moderator)
    page = client_for(owner).get(challenge.url).text
    assert "Final standings" in page and "Deleted player" in page and "Mabel" not in page and not notices(member)


@pytest.mark.parametrize("obstacle", ["ban", "block", "leaving"])
def test_nobody_waits_for_somebody_who_can_no_longer_play(club, owner, member, moderator, obstacle):
    challenge = challenge_in(club, owner, member, moderator)
    with club_scope(club):
        if obstacle == "ban":
            Sanction.objects.create(club=club, user=member, kind="ban", reason="Rudeness")
        elif obstacle == "block":
            block(member, owner)
        else:
            Membership.objects.filter(user=member).delete()
    play(challenge, owner)
    assert not is_closed(challenge)
    play(challenge, moderator)
    assert is_closed(challenge)


@pytest.mark.parametrize("audience", [Audience.NAMED, Audience.CLUB])
@pytest.mark.parametrize("obstacle", ["ban", "site-wide ban", "block", "leaving"])
def test_it_is_final_once_the_last_who_is_awaited_is_shut_out(
    club, owner, member, administrator, django_capture_on_commit_callbacks, audience, obstacle
):
    challenge = challenge_in(club, owner, *[member] * (audience == Audience.NAMED), audience=audience)
    play(challenge, owner)
    assert not is_closed(challenge)
    with django_capture_on_commit_callbacks(execute=True):
        if obstacle == "block":
            block(member, owner)
        elif obstacle == "leaving":
            members.leave(club, member)
        else:
            sanctions.impose(club if obstacle == "ban" else None, administrator, member, "ban", "Rudeness")
    assert is_closed(challenge)


@pytest.mark.parametrize("started", [False, True])
def test_nobody_waits_for_a_banned_creator_or_their_table(
    club, owner, member, django_capture_on_commit_callbacks, monkeypatch, started
):
    monkeypatch.setattr(runtime, "_report_marked", lambda table_id: None)  # its thread cannot see this transaction
    challenge = challenge_in(club, member, owner)
    play(challenge, owner)
    with club_scope(club):
        table = attempts.enter(challenge, member).table if started else None
    with django_capture_on_commit_callbacks(execute=True):
        sanctions.impose(club, owner, member, "ban", "Rudeness")
    if table:
        archive.archive_table(table.id)
    assert is_closed(challenge)


def test_declining_without_an_invitation_makes_no_page_reload(club, owner, member, client_for, monkeypatch):
    challenge, nudges = challenge_in(club, owner, audience=Audience.CLUB), []
    monkeypatch.setattr(results, "show_changes", nudges.append)
    client_for(member).post(club.url("decline_challenge", challenge.id))
    assert not nudges
