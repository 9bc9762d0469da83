"""Who enters, and how they are seated: guests, pairs, head starts, real cards, swaps and appointments."""

from datetime import time, timedelta

import pytest
from django.utils import timezone

from accounts import blocks, merging
from accounts.services import personal_data
from clubs.models import AuditEntry
from events.models import Entry, StageTable
from events.services import appointments, corrections, departures, entries, gathering, organizing, pairs
from games.engine.rules import CLASSIC
from games.models import Match
from games.services import logs
from pads.services import keeping, saving
from tests.events.steps import (
    QUICK,
    advance,
    at,
    current_stage,
    event_in,
    get_ready,
    people_at,
    places_at,
    play,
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
DAY = timedelta(days=1)


def pair_up(event, first, second):
    pairs.invite(event, first, second)
    pairs.accept(event.entries.get(user=first), second)


def test_only_members_enter_and_guests_only_where_they_are_allowed(club, owner, outsider, guest, enrol):
    enrol(guest, club)
    open_to_all, for_accounts = event_in(club, owner), event_in(club, owner, guests_allowed=False)
    for event, user in [(open_to_all, outsider), (for_accounts, guest)]:
        with refused("cannot_enter"):
            entries.enter(event, user)
    assert entries.enter(open_to_all, guest) == entries.enter(open_to_all, guest)


def test_somebody_who_was_removed_needs_the_organizer_to_come_back(club, owner, member):
    event = event_in(club, owner, [member])
    entries.remove(entry := event.entries.get(), owner)
    entries.withdraw(event, member)
    with refused("cannot_enter"):
        entries.enter(event, member)
    entries.readmit(entry, owner)
    assert entry.is_playing


def test_a_merged_guests_entry_is_the_accounts_unless_it_has_its_own(club, owner, member, guest, enrol):
    enrol(guest, club)
    event_in(club, owner, [guest]), event_in(club, owner, [guest, member], title="Both")
    merging.merge(guest, member)
    departures.look_again_at(guest.pk)
    assert [entry.user for entry in Entry.objects.all()] == [member, member]
    assert len(personal_data(member)["events"]) == 2


@pytest.mark.parametrize("way", ["together", "real_cards"])
def test_a_pair_shares_a_seat_and_its_result(club, owner, way):
    ann, bob, cat = players(club, 3)
    event = event_in(club, owner, [ann, bob, cat], way=way, pairs_allowed=True, stage_count=1)
    pair_up(event, ann, bob)
    [table] = start(event)
    write_round(table, bob) if table.pad else play(table)
    advance(event)
    assert set(standings(event)) == {f"{ann} & {bob}", str(cat)}
    theirs = Match.objects.get().participants.filter(user__in=[ann, bob])
    assert [one.seat.place for one in theirs] == [table.seats.get(entry__user=ann).place] * 2


def test_a_pair_needs_the_organizers_leave_and_the_partners_consent_and_no_block(club, owner):
    ann, bob, cat = players(club, 3)
    with refused("no_pairs"):
        pairs.invite(event_in(club, owner, [ann]), ann, bob)
    event = event_in(club, owner, [ann], pairs_allowed=True)
    with refused("not_invited"):
        pairs.accept(event.entries.get(), bob)
    pair_up(event, ann, bob)
    blocks.block(bob, ann)
    departures.look_again_at(bob.pk)
    assert event.entries.get().people == [ann]
    with refused("cannot_pair"):
        pairs.invite(event, ann, bob)
    pair_up(event, ann, cat)
    entries.withdraw(event, ann)
    assert event.entries.get().people == [cat]


def test_whoever_of_a_pair_is_ready_plays_alone(club, owner):
    ann, bob, cat = players(club, 3)
    event = event_in(club, owner, [ann, cat], pairs_allowed=True)
    pair_up(event, ann, bob)
    [table] = start(event)
    get_ready(table, bob, cat)
    gathering.start_without_absent(table, owner)
    assert logs.state_of(table.table)[0].occupants == {bob.pk, cat.pk}
    assert event.entries.get(user=ann).is_playing


def test_a_head_start_is_dealt_only_where_it_is_allowed(club, owner):
    ann, bob = players(club, 2)
    with refused("no_head_starts"):
        entries.set_head_start(event_in(club, owner, [ann]).entries.get(), owner, 5)
    event = event_in(club, owner, [ann, bob], head_starts_allowed=True, rules=CLASSIC)
    entries.set_head_start(event.entries.get(user=ann), owner, 8)
    [table] = start(event)
    get_ready(table, ann, bob)
    assert dict(zip(people_at(table), logs.state_of(table.table)[0].nertz_sizes, strict=True)) == {ann: 8, bob: 13}


def test_a_block_keeps_two_entrants_at_different_tables(club, owner):
    ann, *others = players(club, 4)
    for other in others[:2]:
        blocks.block(other, ann)
    event = event_in(club, owner, [ann, *others], table_size=2)
    organizing.seat_stage(current_stage(event), owner)
    assert {ann, others[2]} in [set(people_at(table)) for table in tables(event)]


def test_a_stage_that_was_seated_early_is_seated_again_for_a_new_entrant(club, owner, member):
    event = event_in(club, owner, players(club, 4), way="real_cards")
    organizing.seat_stage(current_stage(event), owner)
    entries.enter(event, member)
    assert [table.seats.count() for table in start(event)] == [3, 2]


def test_the_organizer_swaps_entrants_and_marks_tables_until_they_start(club, owner):
    event = event_in(club, owner, players(club, 4), table_size=2)
    first, second = start(event)
    (ann, bob), (cat, dan), old = people_at(first), people_at(second), first.table
    swap = [first.stage, owner, event.entries.get(user=bob), event.entries.get(user=cat)]
    organizing.swap(*swap)
    organizing.mark_real_cards(second, owner, True)
    advance(event)
    first, second = tables(event)
    assert logs.state_of(old)[0].ending
    assert logs.state_of(first.table)[0].occupants == {ann.pk, cat.pk}
    assert [seat.user for seat in second.pad.seats.all()] == [bob, dan]

    get_ready(first, ann, cat)
    with refused("table_started"):
        organizing.swap(*swap)
    assert tables(event)[1].pad == second.pad


class TestRealCards:
    @pytest.fixture
    def table(self, club, owner):
        event = event_in(club, owner, players(club, 2), way="real_cards", rounds=2, break_minutes=5)
        entries.add_name(event, owner, "Granny")
        [table] = start(event)
        return table

    def test_its_players_and_the_organizer_keep_the_pad_and_nobody_is_timed_out(self, table, owner, member):
        ann = next(filter(None, people_at(table)))
        with refused("not_keeper"):
            write_round(table, member)
        with refused("not_keeper"):
            keeping.rearrange(table.pad, owner, ["Some", "Others"], QUICK)
        with refused("in_an_event"):
            saving.take_off(table.pad, ann)
        write_round(table, ann)
        with at(timezone.now() + 60 * DAY):
            keeping.forget_unsaved()
            sweep(table.stage.event)
        assert [seat.card_points for seat in table.seats.all()] == [30, 18, 13]
        write_round(table, owner, number=2)
        sweep(table.stage.event)
        assert places_at(table) == [1, 2, 3]
        assert not tables(table.stage.event, 1)[0].corrected

    def test_changing_a_finished_pad_is_a_correction(self, table, owner):
        event, ann = table.stage.event, next(filter(None, people_at(table)))
        write_round(table, ann), write_round(table, ann, number=2)
        sweep(event)
        with refused("not_keeper"):
            write_round(table, ann, (5, 5, 45), number=2)
        write_round(table, owner, (5, 5, 45), number=2)
        sweep(event)
        assert places_at(table) == [2, 3, 1] == [seat.place for seat in Match.objects.get().seats.all()]
        assert tables(event, 1)[0].corrected
        assert AuditEntry.objects.filter(code="corrected_result", actor=owner).count() == 1

    def test_the_organizer_can_give_just_the_places(self, table, owner):
        corrections.correct(table, owner, {seat.entry_id: seat.index or None for seat in table.seats.all()})
        advance(table.stage.event)
        assert list(standings(table.stage.event).values()) == [7, 1, 0]
        assert current_stage(table.stage.event).number == 2

    def test_its_page_takes_rounds_from_a_player_and_leads_back(self, table, member, client_for):
        ann = next(filter(None, people_at(table)))
        page = client_for(ann).get(table.pad.url).text
        assert 'data-enter="next"' in page
        assert table.stage.event.url in page
        assert 'data-enter="next"' not in client_for(member).get(table.pad.url).text

    @pytest.mark.parametrize("answer", ["adds a name", "goes on", "none"])
    def test_the_organizer_is_asked_about_somebody_who_is_left_alone(self, club, owner, answer):
        event = event_in(club, owner, players(club, 2))
        granny = entries.add_name(event, owner, "Granny")
        assert not start(event)
        assert current_stage(event).alone == granny
        assert told(owner) == ["event_alone"]
        if answer == "adds a name":
            entries.add_name(event, owner, "Grandpa")
        elif answer == "goes on":
            organizing.start_stage(current_stage(event), owner)
        with at(timezone.now() + timedelta(minutes=10 if answer == "none" else 0)):
            sweep(event)
        assert [table.seats.count() for table in tables(event)] == [2, 2 if answer == "adds a name" else 1]
        assert standings(event)["Granny"] == (0 if answer == "adds a name" else 4)


class TestAppointments:
    @pytest.fixture
    def table(self, club, owner):
        [table] = start(event_in(club, owner, players(club, 3), way="appointment", default_time=time(20)))
        return table

    def state_at(self, table, moment):
        with at(moment):
            sweep(table.stage.event)
        table.refresh_from_db()
        return table.state

    def test_without_agreement_it_opens_at_the_default_time_on_the_last_day(self, table):
        ann, bob, cat = people_at(table)
        default, proposed = table.opens_at, timezone.now() + DAY
        assert default.time() == time(20)
        assert table.stage.closes_at - DAY <= default < table.stage.closes_at
        appointments.propose(table, ann, proposed)
        appointments.accept(table, bob, proposed)
        assert self.state_at(table, proposed) == StageTable.State.SEATED
        assert self.state_at(table, default - timedelta(minutes=15)) == StageTable.State.SEATED
        assert told(cat)[-3:] == ["event_arrange", "event_proposed", "event_match_soon"]
        assert self.state_at(table, default) == StageTable.State.OPEN

    def test_only_its_players_propose_a_time_in_the_window_and_accept_the_one_they_saw(self, table, member):
        ann, bob, _ = people_at(table)
        now = timezone.now()
        for user, when, code in [
            (member, now + DAY, "not_at_this_table"),
            (ann, now - DAY, "in_the_past"),
            (ann, now + 30 * DAY, "after_the_window"),
        ]:
            with refused(code):
                appointments.propose(table, user, when)
        appointments.propose(table, ann, now + 2 * DAY)
        with refused("other_proposal"):
            appointments.accept(table, bob, now + DAY)

    def test_it_opens_when_all_are_there_and_one_who_then_goes_loses_nothing(self, table):
        *two, last = people_at(table)
        for user in two:
            appointments.come(table, user)
        advance(table.stage.event)
        assert self.state_at(table, timezone.now()) == StageTable.State.SEATED
        appointments.come(table, last)
        advance(table.stage.event)
        assert self.state_at(table, timezone.now()) == StageTable.State.OPEN
        get_ready(table, *two)
        assert self.state_at(table, table.ready_by) == StageTable.State.SEATED
        assert table.stage.event.entries.get(user=last).is_playing
