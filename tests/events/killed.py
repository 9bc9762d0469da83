"""A Swiss of 24 and a league on a site that is killed between their stages. These run in the site's own shell."""

import json
from datetime import timedelta

from django.core.cache import cache
from django.test import Client
from django.utils import timezone

from accounts.models import User
from clubs.models import Club
from clubs.scope import all_clubs, club_scope
from events.models import Event, Stage, StageTable
from events.services import corrections, entries, uptime
from tests.events.steps import advance, event_in, play, play_stage, players, start, write_round

OUTAGE = timedelta(minutes=30)


def play_the_first_stages():
    """Each event gets a kitchen table, a late entry and a correction. Their next stages are left to the site."""
    club, organizer = Club.objects.get(), User.objects.create_superuser("Olive")
    late, at_home, *others = players(club, 23)
    swiss = event_in(club, organizer, [at_home, *others], stage_count=3, break_minutes=60)
    league = event_in(club, organizer, [at_home, *others[:2]], "league", stage_count=3, best_of=2)
    with club_scope(club):
        for event in (swiss, league):
            entries.add_name(event, organizer, "Granny")
            entries.set_real_cards(event.entries.get(user=at_home), organizer, True)
            *online, kitchen = start(event)
            entries.enter(event, late)
            write_round(kitchen, at_home)
            advance(event)
            corrections.correct(kitchen, organizer, {seat.entry_id: 2 - seat.index for seat in kitchen.seats.all()})
            for table in online:
                play(table)
    sessions = [_log_in(user) for user in (late, *others[:2])]
    print(json.dumps({"swiss": swiss.url, "league": league.url, "sessions": sessions}))


def let_half_an_hour_pass():
    """The second stages have fallen due, and the notes that say the site is up have lapsed."""
    cache.delete_many([uptime.WEB, uptime.TASKS])
    with all_clubs():
        Stage.objects.filter(number=2).update(starts_at=timezone.now() - OUTAGE)


def play_the_rest():
    with club_scope(Club.objects.get()):
        for table in StageTable.objects.filter(state=StageTable.State.OPEN):
            assert table.ready_by - table.opened_at >= OUTAGE
        for event in Event.objects.all():
            play_stage(event)
            start(event)
            play_stage(event)


def _log_in(user):
    client = Client()
    client.force_login(user)
    return client.session.session_key
