from datetime import datetime, timedelta

from accounts.models import User
from clubs.scope import club_scope
from games.bots.profile import Profile
from games.engine.rules import CLASSIC
from games.live.history import history
from games.models import Table
from games.models.challenges import Audience, Challenge, Entrant
from games.services.archive import archive_history
from games.services.challenges import daily, making
from games.services.challenges.attempts import CHALLENGE, setup_of
from games.services.simulated import simulate
from nertz_site.demo.sample import Sample

PAST_DAYS = 3


def fill_challenges(sample: Sample) -> str:
    club, players = next(iter(sample.members.items()))
    with club_scope(club):
        today = daily.today(club)
        assert today.day
        for days_ago in range(PAST_DAYS, 0, -1):
            past = daily.finishable_deal(club)
            past.day = today.day - timedelta(days=days_ago)
            past.closes_at = daily.end_of(past.day, club.zone)
            if not Challenge.objects.filter(day=past.day).exists():
                past.save()
                _play(sample, past, sample.chance.sample(players, 4), past.closes_at - timedelta(hours=5))
        _play(sample, today, sample.chance.sample(players, 5), sample.now)
        for audience, invited in [(Audience.NAMED, players[1:3]), (Audience.CLUB, [])]:
            terms = making.fresh_terms(CLASSIC, [Profile(4)] * 3, rounds=2)
            challenge = making.create(club, players[0], terms, timedelta(weeks=1), audience, invited)
            _play(sample, challenge, players[:3], sample.now)
    return f"{PAST_DAYS + 1} daily deals and 2 challenges, one of them open to everybody"


def _play(sample: Sample, challenge: Challenge, players: list[User], when: datetime) -> None:
    club, setup = challenge.club, setup_of(challenge)
    # All are seated first, or a day that is over would close after its first result.
    tables = {user: Table.objects.create(club=club, kind_name=CHALLENGE.name, size=0) for user in players}
    for user, table in tables.items():
        Entrant.objects.update_or_create(club=club, challenge=challenge, user=user, defaults={"table": table})
    for user, table in tables.items():
        # With one seed for all, two players of one level would play the very same round.
        profile = Profile(sample.levels[user], attention=sample.chance.randint(80, 100))
        log = simulate(CHALLENGE, {user: profile}, setup, when - timedelta(minutes=10))
        archive_history(table, history(log))
