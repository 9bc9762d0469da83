from datetime import timedelta
from functools import partial
from random import Random

import pytest
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.db.models import F
from django.utils import timezone

from accounts.blocks import block
from clubs.models import Sanction
from clubs.scope import all_clubs, club_scope
from games.live import deadlines, decide, protocol
from games.live.store import StoreUnavailable
from games.models import Table, TableSeat
from games.models.ranked import Ticket
from games.services import archive, logs, runtime
from games.services.ranked import queue
from games.tasks.ranked import retire_inactive_players
from tests.games.ranked.results import finish
from tests.threads import at_once

pytestmark = pytest.mark.usefixtures("in_club")


@pytest.fixture(autouse=True)
def no_archiving_behind_the_tests_back(monkeypatch):
    monkeypatch.setattr(runtime.table_marked, "receivers", [])


def wait(club, users, seconds=20):
    for user in users:
        queue.join(user, club)
    Ticket.objects.filter(user__in=users).update(joined_at=F("joined_at") - timedelta(seconds=seconds))


def go_quiet(user, seconds):
    Ticket.objects.filter(user=user).update(seen_at=timezone.now() - timedelta(seconds=seconds))


def table_for(club, users):
    wait(club, users)
    queue.seat_groups(club)
    return Table.objects.get()


def confirm(table, user):
    seat = {"user": user.pk, "connection": str(user)}
    assert not logs.submit(table, partial(decide.connect, name=str(user), if_vacant=False, **seat))
    assert not logs.submit(table, partial(decide.seat_command, command=protocol.Ready(round=0), **seat))


def close(table, ending):
    logs.submit(table, partial(decide.close, ending=ending))
    archive.archive_table(table.id)


def poll(client, path="/ranked/poll/"):
    cache.clear()
    return client.post(path, headers={"HX-Request": "true"})


def test_two_players_are_sent_to_a_table_with_the_clubs_rules_and_two_bots(in_club, people, client_for):
    ann, ben = map(client_for, people[:2])
    assert "You are the only one waiting" in ann.post("/ranked/join/", follow=True).text
    ben.post("/ranked/join/")
    assert "2 players are waiting" in poll(ann).text
    wait(in_club, people[:2])
    assert poll(ann)["HX-Redirect"] == poll(ben)["HX-Redirect"] == Table.objects.get().url
    table = Table.objects.get()
    assert (table.kind_name, table.rule_changes, table.status) == ("ranked", {"target": 50}, "waiting")
    assert [seat.user is None for seat in table.seats.all()] == [False, False, True, True]


def test_visitors_and_guests_are_asked_to_sign_up(guest, client_for):
    for client in (client_for(None), client_for(guest)):
        assert "Sign up to play ranked" in client.post("/ranked/join/", follow=True).text
    assert not Ticket.objects.exists()


def test_outsiders_cannot_queue_in_a_club(club, private_club, outsider, client_for):
    client = client_for(outsider)
    client.post(club.url("ranked_join"))
    assert "Only members play" in client.get(club.url("ranked")).text
    for route in ("ranked_join", "ranked_poll", "ranked_banner", "ranked_cancel"):
        assert client.post(private_club.url(route)).status_code == 404
    assert queue.ticket_of(outsider) is None


def test_joining_again_keeps_the_place_and_cancelling_gives_it_up(in_club, people, client_for):
    wait(in_club, people[:1])
    joined, client = Ticket.objects.get().joined_at, client_for(people[0])
    client.post("/ranked/join/")
    assert Ticket.objects.get().joined_at == joined
    client.post("/ranked/cancel/")
    assert poll(client)["HX-Redirect"] == "/ranked/"
    assert "no longer in the queue" in client.get("/ranked/").text


def test_each_club_has_its_own_queue_and_a_player_is_in_one(in_club, club, member, outsider):
    wait(in_club, [member, outsider])
    with club_scope(club):
        wait(club, [member])
        queue.seat_groups(club)
    queue.seat_groups(in_club)
    assert queue.ticket_of(member).club == club
    with all_clubs():
        assert not Table.objects.exists()


def test_somebody_who_has_gone_quiet_is_not_seated_but_may_come_back(in_club, people):
    wait(in_club, people[:2])
    go_quiet(people[0], 60)
    queue.seat_groups(in_club)
    assert (queue.waiting().count(), Table.objects.count()) == (1, 0)
    queue.check_in(people[0])
    queue.seat_groups(in_club)
    assert Table.objects.exists()


def test_somebody_who_went_away_is_dropped(in_club, people):
    wait(in_club, people[:2])
    go_quiet(people[0], 121)
    queue.check_in(people[0])
    assert queue.ticket_of(people[0]) is None
    retire_inactive_players()
    assert Ticket.objects.get().user == people[1]


def test_a_blocked_pair_is_kept_apart(in_club, people):
    ann, ben, cleo = people[:3]
    block(ben, ann)
    assert {seat.user for seat in table_for(in_club, [ann, ben, cleo]).seats.exclude(user=None)} == {ann, cleo}


def test_somebody_barred_while_waiting_is_not_seated_and_cannot_join_again(in_club, people):
    wait(in_club, people[:2])
    Sanction.objects.create(club=in_club, user=people[0], kind="bar", reason="Boosting")
    queue.seat_groups(in_club)
    assert Ticket.objects.get(table=None).user == people[1]
    with pytest.raises(ValidationError, match="barred"):
        queue.join(people[0], in_club)


@pytest.mark.django_db(transaction=True)
def test_processes_that_group_at_once_seat_nobody_twice(in_club, people):
    wait(in_club, people)
    at_once(*[partial(queue.seat_groups, in_club)] * 4, partial(queue.cancel, people[0]), club=in_club)
    queue.seat_groups(in_club)
    seats = list(TableSeat.objects.exclude(user=None).values_list("user", "table"))
    assert len(seats) == len(dict(seats)) >= 4
    assert dict(seats) == dict(Ticket.objects.exclude(table=None).values_list("user", "table"))


def test_a_player_cannot_queue_anywhere_until_their_match_has_ended(in_club, club, member, owner):
    table = table_for(in_club, [member, owner])
    queue.cancel(member)
    with club_scope(club), pytest.raises(ValidationError, match="Finish your ranked match"):
        queue.join(member, club)
    close(table, "closed")
    queue.join(member, in_club)
    assert queue.waiting().get().user == member


def test_giving_up_frees_a_player_for_good_and_counts_before_the_match_has_ended(in_club, people, client_for):
    ann, ben = people[:2]
    table = table_for(in_club, [ann, ben])
    for user in (ann, ben):
        confirm(table, user)
    logs.submit(table, partial(deadlines.overdue, chance=Random(0)))
    assert "Play ranked</button>" in client_for(ann).post("/ranked/give-up/", follow=True).text
    back = partial(decide.connect, user=ann.pk, name="Ann", connection="again", if_vacant=False)
    assert logs.submit(table, back) == protocol.Denied.REMOVED
    finish(in_club, {ann: 9, people[2]: 1}, conduct={ann: {"left": True}})
    assert "You left 2" in queue.why_cannot_join(ann, in_club)
    close(table, "closed")


def test_those_who_confirmed_go_back_to_their_old_place(in_club, people, client_for):
    table = table_for(in_club, people[:2])
    joined = queue.ticket_of(people[0]).joined_at
    confirm(table, people[0])
    close(table, "unconfirmed")
    assert list(Ticket.objects.values_list("user", "joined_at", "table")) == [(people[0].pk, joined, None)]
    assert "back at your place" in client_for(people[0]).get(in_club.url("table_result", table.id)).text
    assert "left the queue" in client_for(people[1]).get(in_club.url("table_result", table.id)).text


def test_when_one_declines_the_others_go_back_even_if_they_had_no_time_to_confirm(in_club, people):
    table = table_for(in_club, people[:3])
    logs.submit(table, partial(decide.leave, user=people[0].pk))
    close(table, "unconfirmed")
    assert {ticket.user for ticket in Ticket.objects.filter(table=None)} == set(people[1:3])


def test_everybody_keeps_their_place_while_the_tables_cannot_be_reached(in_club, people, client_for, monkeypatch):
    def unavailable(work):
        raise StoreUnavailable

    wait(in_club, people[:2])
    monkeypatch.setattr(runtime, "run", unavailable)
    assert "2 players are waiting" in poll(client_for(people[0])).text


def test_the_banner_on_another_page_keeps_the_place_and_calls_the_player(in_club, people, client_for):
    client, banner = client_for(people[0]), "/ranked/banner/?showing=waiting&at=/rules/"
    assert "queue-banner" not in client.get("/rules/").text
    wait(in_club, people[:1])
    assert "In the ranked queue" in client.get("/rules/").text
    go_quiet(people[0], 60)
    assert poll(client, banner).status_code == 204
    wait(in_club, people[1:2])
    called = poll(client, banner).text
    assert "Ranked match found" in called and Table.objects.get().url in called


def test_a_repeated_leaver_waits_and_is_told_why(in_club, people, client_for):
    ann, ben = people[:2]
    finish(in_club, {ann: 9, ben: 1}, conduct={ann: {"left": True}})
    finish(in_club, {ann: 9, ben: 1}, conduct={ann: {"left": True}}, ending="interrupted")
    assert queue.why_cannot_join(ann, in_club) is None
    finish(in_club, {ann: 9, ben: 1}, conduct={ann: {"rounds_played": 0}})
    client = client_for(ann)
    client.post("/ranked/join/")
    page = client.get("/ranked/").text
    assert "You left 2 ranked matches" in page and "in 5 minutes" in page
    assert not Ticket.objects.exists()
