from datetime import datetime, timedelta

from accounts.models import User
from clubs.models import Club, Membership, Role
from clubs.scope import club_scope
from events import timetable
from events.models import Event, Format, Repeat, Stage
from events.services import entries, organizing, planning, progress
from events.services.plan import Plan
from games.bots.profile import Profile
from games.engine.rules import Rules
from games.services.simulated import play_out
from nertz_site.demo.sample import Sample

STAGE = timedelta(minutes=15)
WEEK = timedelta(weeks=1)
EVENING = 19


def fill_events(sample: Sample) -> str:
    club, players = next(iter(sample.members.items()))
    organizer, now = players[0], sample.now
    tonight = now.astimezone(club.zone).replace(hour=EVENING, minute=0, second=0, microsecond=0)
    league = Plan(format=Format.LEAGUE, title="Sample Season", starts_at=now, stage_count=3, best_of=2, rounds=2)
    swiss = Plan(format=Format.SWISS, title="Sample Game Night", starts_at=now, rounds=2)
    knockout = Plan(format=Format.KNOCKOUT, title="Sample Cup", starts_at=now, rounds=None, rules=Rules(target=25))
    coming = Plan(
        format=Format.SWISS,
        title="Sample Weekly",
        description="Three short matches, and nobody sits out. Beginners are welcome.",
        starts_at=timetable.days_later(tonight, 3, club.zone),
        repeat=Repeat.WEEKLY,
    )
    with club_scope(club):
        Membership.objects.create(club=club, user=organizer, role=Role.MODERATOR)
        _play(sample, _entered(club, organizer, league, players[:6]), tonight - 3 * WEEK, WEEK)
        _play(sample, _entered(club, organizer, swiss, players[3:11]), tonight - timedelta(days=4), STAGE)
        _play(sample, _entered(club, organizer, knockout, players[:12]), tonight - timedelta(days=2), STAGE)
        _entered(club, organizer, coming, players[1:6])
    return "3 finished events, one of each format, and 1 that is coming up"


def _entered(club: Club, organizer: User, plan: Plan, players: list[User]) -> Event:
    event = planning.create(club, organizer, plan)
    for player in players:
        entries.enter(event, player)
    return event


def _play(sample: Sample, event: Event, began: datetime, between_stages: timedelta) -> None:
    """The organizer starts each stage at once, and it is then dated as if it had begun on time."""
    assert event.organizer
    organizer, when = event.organizer, began
    while stage := event.stages.exclude(state=Stage.State.FINISHED).first():
        when = began + (stage.number - 1) * between_stages
        organizing.start_stage(stage, organizer)
        progress.advance(event.pk)
        for table in stage.tables.select_related("table__club"):
            assert table.table
            levels = [sample.levels[seat.user] for seat in table.table.seats.select_related("user") if seat.user]
            play_out(table.table, [Profile(level) for level in levels], when)
        progress.advance(event.pk)
        Stage.objects.filter(pk=stage.pk).update(starts_at=when)
    Event.objects.filter(pk=event.pk).update(starts_at=began, ended_at=when + STAGE)
