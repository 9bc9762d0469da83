from datetime import time, timedelta

from accounts.models import User
from clubs.models import DEFAULT_SLUG, Accent, Club, Joining, JoinRequest, Membership, Role
from clubs.scope import club_scope
from games.models.ranked_hour import RankedHour
from nertz_site.demo.sample import DAYS, Sample

LEVELS = {
    "Ada": 8, "Bruno": 7, "Chidi": 7, "Dalia": 6, "Emeka": 6, "Freya": 6, "Goran": 5,
    "Hana": 5, "Inés": 5, "Jun": 4, "Kavya": 4, "Léo": 3, "Mina": 3, "Noor": 2,
}  # fmt: skip
ABOUT = "A sample club. Its players are made up, and bots played their matches."
NOTICE = "Club night is Thursday at 7. New members are welcome, and we’ll teach you the game."


def fill_players(sample: Sample) -> str:
    """They have no password and no e-mail address, so nobody can log in as one."""
    joined = sample.now - timedelta(days=DAYS + 1)
    for name, level in LEVELS.items():
        sample.levels[User.objects.create_user(f"Sample {name}", is_sample=True, date_joined=joined)] = level
    return f"{len(sample.levels)} sample players"


def fill_clubs(sample: Sample) -> str:
    players = list(sample.levels)
    default = Club.objects.get(slug=DEFAULT_SLUG)
    sample.members[default] = players
    with club_scope(default):
        evenings = {"weekdays": [1, 3, 6], "time": time(20), "time_zone": "America/New_York"}
        RankedHour.objects.get_or_create(club=default, defaults=evenings)
    league = Club(slug="sample-league", name="Sample League", accent=Accent.INDIGO, joining=Joining.REQUEST)
    family = Club(slug="sample-family", name="Sample Family", accent=Accent.WALNUT, joining=Joining.INVITE)
    family.listed = False
    for club, members in [(league, players[:6]), (family, [players[3], *players[-3:]])]:
        club.description, club.notice, club.notice_at = ABOUT, NOTICE, sample.now - timedelta(days=2)
        club.save()
        roles = {members[0]: Role.OWNER, members[1]: Role.MODERATOR}
        with club_scope(club):
            for user in members:
                Membership.objects.create(club=club, user=user, role=roles.get(user, Role.MEMBER))
        sample.members[club] = members
    with club_scope(league):
        JoinRequest.objects.create(club=league, user=players[6])
    return f"2 sample clubs: {league.url('home')} is listed, and {family.url('home')} is private"
