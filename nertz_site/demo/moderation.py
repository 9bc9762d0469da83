from datetime import timedelta

from accounts.models import User
from clubs.models import Club, Sanction
from clubs.scope import club_scope
from games.bots.profile import Profile
from games.engine.rules import PRESETS, Rules
from games.models.chat import Message
from games.services.casual import CASUAL
from games.services.ranked.queue import RANKED
from games.services.simulated import simulate, store
from games.services.tables import Setup
from moderation import tasks
from moderation.models import Case, Report
from moderation.services import reports, sanctions
from nertz_site.demo.sample import Sample

Topic = Report.Topic
SHORT = Rules(max_rounds=2)
QUARREL = [
    (0, "Good luck, everybody"),
    (1, "That was MY seven"),
    (2, "It is a race, though"),
    (1, "You are hopeless, go and play something else"),
    (0, "Please be kind"),
]


def fill_moderation(sample: Sample) -> str:
    (main, players), (league, members) = list(sample.members.items())[:2]
    owner, moderator = members[:2]
    for club, people in [(main, players[6:9]), (league, members[3:6])]:
        with club_scope(club):
            _quarrel(sample, club, people)
    with club_scope(league):
        reports.file(league, members[2], moderator, Topic.OTHER, "They closed our table for no reason.")
        reports.file(league, players[6], None, Topic.SPAM, "I keep getting its invitations.")
        case = reports.file(league, members[3], members[2], Topic.SPOILING, "Pauses when behind.").case
        week, ground = timedelta(days=7), Sanction.Ground.SPOILING
        mute = sanctions.impose(
            league, owner, members[2], Sanction.Kind.MUTE, "Please don’t pause to stall.", week, ground
        )
        reports.close(case, owner, Case.Outcome.ACTED)
        sanctions.appeal(mute, members[2], "It was a joke between friends, and I am sorry.")
    _script(sample, main, players[-2:])
    return f"Sample reports, a sanction and an appeal, at /mod/ and {league.url('mod')}"


def _quarrel(sample: Sample, club: Club, people: list[User]) -> None:
    players, setup = {user: Profile(sample.levels[user]) for user in people}, Setup(rules=SHORT, seed=sample.seed())
    table = store(club, simulate(CASUAL, players, setup, sample.now - timedelta(hours=1)))
    said = [Message.objects.create(club=club, table=table, author=people[who], text=text) for who, text in QUARREL]
    reports.file(club, people[2], people[1], Topic.CHAT, "This happens every evening.", table, said[3])
    reports.file(club, people[0], people[1], Topic.SPOILING, table=table)


def _script(sample: Sample, club: Club, people: list[User]) -> None:
    """The fair-play check finds this match by itself, and opens a case."""
    profiles = [Profile(10, pace_ms=100, reaction_ms=100), Profile(6)]
    players, setup = dict(zip(people, profiles, strict=True)), Setup(rules=PRESETS["Sprint"], seed=sample.seed())
    table = store(club, simulate(RANKED, players, setup, sample.now - timedelta(hours=1)))
    with club_scope(club):
        tasks.check_fair_play(table.match.pk)
