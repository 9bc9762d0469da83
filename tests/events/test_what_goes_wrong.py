"""Each thing that can go wrong while an event runs, and what then."""

from datetime import timedelta

import pytest

from accounts.services import delete_account
from clubs import members
from clubs.models import AuditEntry
from events.models import Entry, Event, StageTable
from events.services import corrections, departures, entries, gathering, organizing, planning
from events.services.finding import call_for
from events.services.overview import overview
from events.situation import situation_of
from games.bots.profile import Profile
from games.live import entries as e
from games.live.history import history
from games.live.simulation import steps_from
from games.models import Match
from games.models.statistics import Career
from games.services import archive, logs
from moderation.services import sanctions
from tests.events.steps import (
    advance,
    at,
    current_stage,
    event_in,
    get_ready,
    people_at,
    places_at,
    play,
    play_stage,
    players,
    refused,
    standings,
    start,
    sweep,
    tables,
    told,
    write_round,
)

pytestmark = pytest.mark.usefixtures("in_club")
SECOND, MINUTE, HOUR, DAY = timedelta(seconds=1), timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)


def state_of(table):
    table.refresh_from_db()
    return logs.state_of(table.table)[0]


def states(event):
    return {entry.user: entry.state for entry in event.entries.all()}


@pytest.fixture
def table(club, owner):
    """The one table of a Swiss of four, which has just opened."""
    [table] = start(event_in(club, owner, players(club, 4), break_minutes=5))
    return table


@pytest.fixture
def event(table):
    return table.stage.event


def test_a_table_deals_as_soon_as_all_are_ready_and_stops_calling_them(table):
    *three, last = people_at(table)
    get_ready(table, *three)
    assert state_of(table).stage == "waiting"
    assert call_for(last).table == table
    get_ready(table, last)
    assert state_of(table).number == 1
    assert table.state == StageTable.State.PLAYING
    assert call_for(last) is None


def test_a_table_starts_without_a_no_show_who_can_rejoin_for_the_next_stage(event, table):
    *present, absent = people_at(table)
    get_ready(table, *present)
    assert table.ready_by == table.opened_at + 5 * MINUTE
    with at(table.ready_by - SECOND):
        sweep(event)
    assert len(state_of(table).seats) == 4
    with at(table.ready_by):
        sweep(event)
    assert state_of(table).occupants == {user.pk for user in present}
    assert states(event)[absent] == Entry.State.NO_SHOW
    assert "event_no_show" in told(absent)

    play(table)
    advance(event)
    assert places_at(table)[3] is None
    assert standings(event)[str(absent)] == 0
    assert sum(standings(event).values()) == 12
    entries.enter(event, absent)
    assert absent in people_at(start(event)[0])


def test_those_present_can_wait_longer_and_then_stop_waiting(event, table):
    ann, bob, absent, _ = people_at(table)
    get_ready(table, ann, bob)
    first_deadline = table.ready_by
    with refused("not_present"):
        gathering.wait_longer(table, absent, 0)
    with refused("too_soon"):
        gathering.start_without_absent(table, ann)
    gathering.wait_longer(table, ann, 0)
    gathering.wait_longer(table, bob, 0)
    assert table.ready_by == first_deadline + 5 * MINUTE
    with at(first_deadline + MINUTE):
        sweep(event)
        assert len(state_of(table).seats) == 4
        gathering.start_without_absent(table, bob)
    assert state_of(table).occupants == {ann.pk, bob.pk}


def test_the_only_one_who_came_has_no_opponent_and_the_event_ends_for_want_of_players(event, table):
    ann = people_at(table)[0]
    get_ready(table, ann)
    with at(table.ready_by):
        sweep(event)
    assert list(standings(event).values()) == [4, 0, 0, 0]
    with at(current_stage(event).starts_at):
        sweep(event)
    assert event.state == Event.State.FINISHED
    assert [row.entry.user for row in overview(event).podium] == [ann]


def test_a_no_show_is_out_of_a_knockout(club, owner):
    event = event_in(club, owner, players(club, 6), "knockout")
    first, _ = start(event)
    *present, absent = people_at(first)
    get_ready(first, *present)
    gathering.start_without_absent(first, owner)
    with refused("cannot_enter"):
        entries.enter(event, absent)
    play_stage(event)
    [final] = tables(event)
    assert len(people_at(final)) == 4
    assert set(present) < set(people_at(final))


def test_a_no_show_who_rejoins_at_once_is_not_sent_to_the_match_that_they_missed(event, table, owner):
    *present, absent = people_at(table)
    get_ready(table, *present)
    gathering.start_without_absent(table, owner)
    archive.archive_table(table.table_id)
    entries.enter(event, absent)
    assert (situation_of(event, absent).table, call_for(absent)) == (None, None)
    assert situation_of(event, present[0]).table == table


def test_a_knockout_goes_to_the_finalist_who_stayed(club, owner):
    event = event_in(club, owner, players(club, 4), "knockout", way="real_cards", table_size=2, break_minutes=5)
    first, second = start(event)
    write_round(first, owner, (40, 5)), write_round(second, owner, (20, 5))
    sweep(event)
    entries.withdraw(event, people_at(first)[0])
    with at(current_stage(event).starts_at):
        sweep(event)
    assert [row.entry.user for row in overview(event).podium[:2]] == [people_at(second)[0], people_at(first)[0]]


def test_the_one_table_that_a_canceled_knockout_finished_is_no_final(club, owner):
    event = event_in(club, owner, players(club, 4), "knockout", way="real_cards", table_size=2)
    write_round(start(event)[0], owner)
    sweep(event)
    planning.cancel(event, owner)
    assert not overview(event).stages[0].is_final


def test_the_card_points_of_somebody_who_is_corrected_to_a_no_show_break_no_tie(club, owner):
    event = event_in(club, owner, players(club, 2), way="real_cards", break_minutes=5)
    [table] = start(event)
    play_stage(event)
    corrections.correct(table, owner, {seat.entry_id: seat.index or None for seat in table.seats.all()})
    assert overview(event).standings[-1].per_round == 0


def test_nobody_waits_for_a_player_who_withdrew(event, table):
    *staying, leaving = people_at(table)
    entries.withdraw(event, leaving)
    advance(event)
    get_ready(table, *staying)
    assert state_of(table).occupants == {user.pk for user in staying}
    assert state_of(table).number == 1


def test_an_outage_times_nobody_out(event, table):
    get_ready(table, *people_at(table)[:2])
    back = table.ready_by + 10 * MINUTE
    with at(back, after_an_outage=True):
        sweep(event)
    assert len(state_of(table).seats) == 4
    assert table.ready_by == back + (back - table.opens_at)
    assert set(states(event).values()) == {Entry.State.ENTERED}


@pytest.mark.parametrize("cut_off", ["gathering", "in the match", "after the match"])
def test_after_an_outage_of_hours_nobody_has_to_be_back_in_five_minutes(event, table, cut_off):
    if cut_off == "in the match":
        get_ready(table, *people_at(table))
        logs.discard(table.table_id)
        archive.archive_table(table.table_id)
    elif cut_off == "after the match":
        play(table)
    with at(back := table.opened_at + 8 * HOUR, after_an_outage=True):
        sweep(event)
    [waiting] = tables(event)
    assert waiting.state == StageTable.State.OPEN
    assert waiting.ready_by > back + 7 * HOUR


def test_the_wait_for_the_organizers_answer_takes_nothing_from_a_window(club, owner):
    event = event_in(club, owner, players(club, 2), way="appointment")
    entries.add_name(event, owner, "Granny")
    with at(back := event.starts_at + 9 * DAY, after_an_outage=True):
        sweep(event)
    with at(back + 10 * MINUTE):
        sweep(event)
    assert current_stage(event).closes_at > back + 7 * DAY


def test_a_league_keeps_its_weekday_after_an_outage(club, owner):
    event = event_in(club, owner, players(club, 2), "league")
    with at(event.starts_at + 9 * DAY, after_an_outage=True):
        sweep(event)
    assert event.stages.get(number=2).starts_at == event.starts_at + 14 * DAY


def test_a_matchday_that_a_score_pad_held_up_moves_to_the_next_date(club, owner):
    ann, _ = entrants = players(club, 2)
    event = event_in(club, owner, entrants, "league", way="real_cards")
    for days in (0, 6, 7):
        with at(event.starts_at + days * DAY):
            sweep(event)
    assert [told(user).count("event_scores_missing") for user in (ann, owner)] == [1, 1]
    with at(event.starts_at + 9 * DAY):
        play_stage(event)
    assert not tables(event)
    assert [stage.starts_at - event.starts_at for stage in event.stages.all()[1:3]] == [14 * DAY, 21 * DAY]
    assert told(ann)[-1] == "event_moved"


def test_a_table_that_opens_hours_late_waits_for_hours(club, owner):
    event = event_in(club, owner, players(club, 2))
    with at(event.starts_at + timedelta(hours=8), after_an_outage=True):
        sweep(event)
    assert tables(event)[0].ready_by == event.starts_at + timedelta(hours=16)
    assert "event_starts_soon" not in told(owner)


def test_a_deal_whose_time_ran_out_in_an_outage_stays_open_and_the_next_gets_its_whole_window(club, owner):
    event = event_in(club, owner, players(club, 2), "league", way="same_deal", stage_count=2, best_of=None)
    [table] = start(event)
    with at(back := table.stage.closes_at + MINUTE, after_an_outage=True):
        sweep(event)
        assert current_stage(event).challenge.is_open
    with at(later := back + timedelta(hours=12)):
        sweep(event)
    assert current_stage(event).number == 2
    assert current_stage(event).closes_at >= later + timedelta(days=7)


@pytest.mark.parametrize(("stages", "last_chance"), [(1, 0), (2, 0), (3, 1), (4, 1), (5, 2)])
def test_latecomers_can_enter_until_half_the_stages_have_begun(club, owner, stages, last_chance):
    ann, bob, *latecomers = players(club, 8)
    event = event_in(club, owner, [ann, bob], way="real_cards", stage_count=stages, pace="by_hand")
    for _ in range(last_chance):
        start(event)
        assert entries.enter(event, latecomers.pop()).is_playing
        play_stage(event)
    start(event)
    with refused("cannot_enter"):
        entries.enter(event, latecomers.pop())


def test_reserves_move_up_in_order_until_the_start(club, owner):
    ann, bob, first, second = players(club, 4)
    event = event_in(club, owner, [ann, bob, first, second], max_entrants=2)
    assert [entry.user for entry in overview(event).reserves] == [first, second]
    entries.withdraw(event, ann)
    assert states(event) == {bob: "entered", first: "entered", second: "reserve"}
    assert "event_moved_up" in told(first)
    start(event)
    entries.withdraw(event, bob)
    assert states(event)[second] == "reserve"


def test_the_organizer_makes_a_slow_tables_round_its_last(club, owner):
    [table] = start(event_in(club, owner, players(club, 2), rounds=5))
    with refused("not_playing"):
        organizing.last_round(table, owner)
    get_ready(table, *people_at(table))
    organizing.last_round(table, owner)
    assert state_of(table).in_last_round
    assert state_of(table).rules.max_rounds == 1


def test_stages_by_hand_wait_and_a_moderator_can_take_over(club, owner, moderator, member):
    event = event_in(club, owner, players(club, 2), way="real_cards", pace="by_hand")
    with at(event.starts_at + MINUTE):
        sweep(event)
    assert event.state == Event.State.UPCOMING
    with refused("not_staff"):
        planning.take_over(event, member)
    planning.take_over(event, moderator)
    start(event)
    play_stage(event)
    with at(event.starts_at + timedelta(days=3)):
        sweep(event)
    assert not tables(event)
    assert "event_your_turn" in told(moderator)
    assert start(event)


def test_a_match_that_the_server_lost_is_played_again(event, table, owner):
    get_ready(table, *people_at(table))
    lost = table.table
    logs.discard(lost.id)
    with refused("not_playing"):
        organizing.last_round(table, owner)
    archive.archive_table(lost.id)
    sweep(event)
    table.refresh_from_db()
    assert table.state == StageTable.State.OPEN
    assert table.table != lost
    assert set(states(event).values()) == {Entry.State.ENTERED}
    assert "event_replay" in told(people_at(table)[0])
    play(table)
    sweep(event)
    assert sum(standings(event).values()) == 16


def test_a_leaver_is_last_whatever_their_score(event, table):
    log = [entry for entry, _ in steps_from(state_of(table).opened, [Profile(10), *[Profile(4)] * 3])]
    log.insert(-1, e.Left(log[-2].at, seat=0))
    archive.archive_history(table.table, history(log))
    sweep(event)
    leaver = table.seats.first()
    assert (leaver.place, leaver.left) == (4, True)


def test_a_correction_is_marked_and_audited_and_changes_the_match_and_the_careers(event, table, owner, member):
    seats = list(table.seats.all())
    with refused("no_result"):
        corrections.correct(table, owner, {seat.entry_id: 1 for seat in seats})
    play(table)
    advance(event)
    winner = table.seats.filter(place=1).first()
    new_winner = table.seats.order_by("place").last()
    places = {seat.entry_id: 2 for seat in seats} | {new_winner.entry_id: 1}
    with refused("not_staff"):
        corrections.correct(table, member, places)
    with refused("wrong_entrants"):
        corrections.correct(table, owner, {winner.entry_id: 1})
    for _ in range(2):
        corrections.correct(table, owner, places, "Wrong player at the screen")

    assert table.corrected
    assert "Wrong player" in AuditEntry.objects.get(code="corrected_result", actor=owner).detail
    assert list(standings(event).values()) == [7, 3, 3, 3]
    assert Match.objects.get().participants.get(result="won").user == new_winner.entry.user
    assert list(Career.objects.filter(wins=1).values_list("user", flat=True)) == [new_winner.entry.user_id]
    assert "event_corrected" in told(winner.entry.user)


def test_a_correction_changes_who_goes_through_only_until_the_next_stage_is_seated(club, owner):
    event = event_in(club, owner, players(club, 4), "knockout", way="real_cards", table_size=2, break_minutes=5)
    first, second = start(event)
    play_stage(event)
    corrections.correct(first, owner, {seat.entry_id: 2 - seat.index for seat in first.seats.all()})
    finalists = {people_at(first)[1], people_at(second)[0]}
    assert set(people_at(start(event)[0])) == finalists
    corrections.correct(second, owner, {seat.entry_id: 2 - seat.index for seat in second.seats.all()})
    assert {user for user, state in states(event).items() if state == "entered"} == finalists


@pytest.mark.parametrize("way_out", ["banned", "deleted", "left the club"])
def test_somebody_who_is_gone_is_withdrawn_and_the_others_keep_their_points(club, owner, way_out):
    event = event_in(club, owner, players(club, 4), way="real_cards", break_minutes=5)
    gone, *others = people_at(start(event)[0])
    play_stage(event)
    if way_out == "banned":
        sanctions.impose(club, owner, gone, "ban", "Cheating")
    elif way_out == "deleted":
        delete_account(gone)
    else:
        members.leave(club, gone)
    departures.look_again_at(gone.pk)
    assert states(event)[gone] == Entry.State.WITHDRAWN
    assert [standings(event)[str(user)] for user in others] == [5, 3, 1]
    assert set(people_at(start(event)[0])) == set(others)


def test_an_event_with_one_entrant_is_canceled_at_its_start_and_they_are_told(club, owner, member):
    event = event_in(club, owner, [member])
    with at(event.starts_at):
        sweep(event)
    assert (event.state, event.too_few) == (Event.State.CANCELED, True)
    assert "event_too_few" in told(member)
    assert "event_too_few" in told(owner)


def test_canceling_a_running_event_closes_its_tables(event, table, owner, django_capture_on_commit_callbacks):
    ann = people_at(table)[0]
    with django_capture_on_commit_callbacks(execute=True):
        planning.cancel(event, owner)
    assert logs.state_of(table.table)[0].ending == "closed"
    assert call_for(ann) is None
    assert "event_canceled" in told(ann)
    assert not overview(event).stages
