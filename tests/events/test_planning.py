"""Creating and editing events, their repeats and their reminders."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from allauth.account.models import EmailAddress
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from accounts.models import QueuedMail
from events import timetable
from events.models import Event
from events.services import access, dates, entries, organizing, planning
from events.services.finding import next_event_in, next_event_of
from events.services.plan import default_plan, estimate, plan_of
from games.models.inbox import Notice, Subscription
from tests.events.steps import at, event_in, plan_for, players, refused, start, sweep, told

NEW_YORK = ZoneInfo("America/New_York")
DAY = timedelta(days=1)


@given(st.datetimes(datetime(2026, 1, 1), datetime(2030, 1, 1)), st.integers(0, 800), st.booleans())
def test_a_repeat_keeps_its_day_and_its_time_on_the_clubs_clock(day, days_on, monthly):
    first = day.replace(hour=19, tzinfo=NEW_YORK)
    after = first.astimezone(UTC) + days_on * DAY
    local = timetable.next_repeat(first.astimezone(UTC), after, NEW_YORK, monthly=monthly).astimezone(NEW_YORK)
    assert local.time() == first.time()
    assert after < local <= after + (31 if monthly else 7) * DAY + timedelta(hours=1)
    if monthly:
        assert local.day == first.day or (local.day < first.day and (local + DAY).day == 1)
    else:
        assert local.weekday() == first.weekday()


@pytest.mark.usefixtures("in_club")
class TestPlanning:
    @pytest.mark.parametrize(
        ("choices", "field"),
        [
            ({"stage_count": 13}, "stage_count"),
            ({"format": "league", "stage_count": 1, "best_of": None}, "stage_count"),
            ({"format": "league", "stage_count": 4, "best_of": 5}, "best_of"),
            ({"table_size": 9}, "table_size"),
            ({"max_entrants": 129}, "max_entrants"),
            ({"way": "same_deal"}, "way"),
            ({"format": "league", "way": "same_deal", "rounds": None}, "rounds"),
            ({"format": "league", "way": "same_deal", "pairs_allowed": True}, "pairs_allowed"),
            ({"way": "appointment", "days_per_stage": 1}, "days_per_stage"),
            ({"title": "x" * 61}, "title"),
            ({"description": "Bring a turnip"}, "description"),
            ({"starts_at": datetime(2020, 1, 1, tzinfo=UTC)}, "starts_at"),
            ({"starts_at": datetime(9999, 1, 1, tzinfo=UTC)}, "starts_at"),
            ({"repeat": "hourly"}, "repeat"),
        ],
    )
    def test_a_bad_plan_is_refused_by_its_field(self, club, owner, choices, field):
        club.extra_words = "turnip"
        with refused() as refusal:
            planning.create(club, owner, plan_for(club, **choices))
        assert refusal.value.params["field"] == field
        assert refusal.value.messages

    def test_only_staff_create_events_and_members_hear_of_each_once(self, club, owner, member):
        plan = plan_for(club)
        with refused("not_staff"):
            planning.create(club, member, plan)
        assert planning.create(club, owner, plan) == planning.create(club, owner, plan)
        assert told(member) == ["event_announced"]

    def test_the_defaults_say_how_long_they_take(self, club):
        swiss, knockout, league = (default_plan(club, name, timezone.now()) for name in ("swiss", "knockout", "league"))
        assert estimate(swiss).minutes == 40
        assert (estimate(knockout, 12).stages, estimate(knockout, 12).minutes) == (3, 90)
        assert estimate(league).days == 50

    def test_an_edit_moves_the_stages_and_lets_reserves_in_but_strands_nobody(self, club, owner):
        *_, reserve = entrants = players(club, 4)
        event = event_in(club, owner, entrants, "league", max_entrants=3)
        with refused("too_many_entered"):
            planning.edit(event, owner, replace(plan_of(event), max_entrants=2))
        later = event.starts_at + DAY
        planning.edit(event, owner, replace(plan_of(event), max_entrants=4, starts_at=later, stage_count=6))
        assert [stage.starts_at for stage in event.stages.all()] == [later + 7 * n * DAY for n in range(6)]
        assert told(reserve)[-2:] == ["event_moved", "event_moved_up"]

    def test_a_running_event_keeps_its_terms(self, club, owner):
        event = event_in(club, owner, players(club, 2), way="real_cards")
        start(event)
        planning.edit(event, owner, replace(plan_of(event), title="New name", table_size=2))
        event.refresh_from_db()
        assert (event.title, event.table_size) == ("New name", 4)

    def test_a_monthly_event_goes_back_to_the_31st_after_february(self, club, owner):
        club.time_zone = NEW_YORK.key
        club.save()
        with at(datetime(2027, 1, 30, tzinfo=UTC)):
            event = event_in(club, owner, starts_at=datetime(2027, 1, 31, 19, tzinfo=NEW_YORK), repeat="monthly")
        days = []
        for _ in range(dates.EMPTY_REPEATS):
            days.append(f"{event.starts_at.astimezone(NEW_YORK):%b %d %H}")
            with at(event.starts_at):
                sweep(event)
            event = Event.objects.filter(previous=event).first()
        assert days[:4] == ["Jan 31 19", "Feb 28 19", "Mar 31 19", "Apr 30 19"]
        assert event is None  # since nobody ever entered

    def test_a_weekly_event_that_starts_early_repeats_a_week_after_its_own_time(self, club, owner):
        event = event_in(club, owner, players(club, 2), way="real_cards", repeat="weekly")
        planned = event.starts_at
        start(event)
        assert event.next.starts_at == planned + 7 * DAY
        planning.cancel(event.next, owner)
        [third] = Event.objects.filter(state="upcoming")
        assert third.starts_at == planned + 14 * DAY
        planning.cancel(event, owner, and_repeats=True)
        assert not Event.objects.filter(state="upcoming").exists()

    def test_reminders_go_once_each_and_by_mail_in_the_players_time_zone(self, club, owner, member, settings):
        with at(datetime(2027, 6, 1, tzinfo=UTC)):
            event = event_in(club, owner, [member], starts_at=datetime(2027, 6, 4, 23, tzinfo=UTC))
        settings.MAIL_ENABLED = True
        EmailAddress.objects.create(user=member, email="mabel@example.org", verified=True)
        Subscription.objects.create(user=member, time_zone=NEW_YORK.key, origin="http://testserver")
        for minutes_before, reminders in [(1441, 0), (1440, 1), (1439, 1), (15, 2), (14, 2)]:
            with at(event.starts_at - timedelta(minutes=minutes_before)):
                sweep(event)
            assert told(member).count("event_starts_soon") == reminders
        assert "Starts: Friday, June 4, 7:00 PM EDT" in QueuedMail.objects.last().body

    def test_a_matchday_can_be_moved_but_not_past_another(self, club, owner):
        event = event_in(club, owner, format="league")
        second = event.stages.get(number=2)
        with refused("out_of_order"):
            organizing.reschedule(second, owner, second.starts_at + 8 * DAY)
        organizing.reschedule(second, owner, second.starts_at + DAY)
        assert event.stages.get(number=2).starts_at == event.starts_at + 8 * DAY

    def test_removed_text_leaves_the_event_its_names_and_its_notices(self, club, owner, moderator, member):
        event = event_in(club, owner, description="Rude")
        entry = entries.add_name(event, owner, "Granny")
        planning.remove_text(event, moderator)
        entry.refresh_from_db()
        assert (str(event), event.description, entry.name) == ("Swiss tournament", "", "")
        assert "Friday cup" not in str(Notice.objects.get(user=member))

    def test_family_mode_hides_the_text_of_a_strangers_event(self, club, owner, outsider):
        event = event_in(club, owner, description="Hello")
        outsider.family_mode = True
        assert (access.title_for(event, outsider), access.description_for(event, outsider)) == ("Swiss tournament", "")

    def test_a_players_next_event_is_their_own_before_their_clubs(self, club, owner, member, outsider):
        sooner = event_in(club, owner)
        later = event_in(club, owner, starts_at=sooner.starts_at + DAY)
        assert next_event_of(member).event == next_event_in(club).event == sooner
        entries.enter(later, member)
        assert (next_event_of(member).event, next_event_of(member).at) == (later, later.starts_at)
        assert next_event_of(outsider) is None
