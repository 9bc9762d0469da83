import io

import pytest
from django.core.management import CommandError, call_command

from accounts.models import User
from clubs.models import Club
from clubs.scope import all_clubs
from events.models import Event
from events.services.overview import overview
from games.engine.replay import outcome
from games.models import Match
from nertz_site.serving import preflight

pytestmark = pytest.mark.slow


@pytest.fixture
def demo(default_club, monkeypatch):
    # The tests' database is migrated already, and must keep its connection.
    monkeypatch.setattr(preflight, "prepare_database", lambda: None)
    return lambda matches=10: call_command("demo", matches=matches, stdout=io.StringIO())


def test_the_demo_fills_a_site_with_labelled_players_and_matches_that_replay(demo, administrator, guest, client):
    demo()
    samples = User.objects.exclude(pk__in=[administrator.pk, guest.pk])
    assert len(samples) > 10
    for user in samples:
        assert user.is_sample and user.username.startswith("Sample ")
        assert not (user.has_usable_password() or user.email or user.is_staff)
    assert all(club.is_default or club.name.startswith("Sample ") for club in Club.objects.all())
    with all_clubs():
        matches = list(Match.objects.exclude(finished_at=None))
        assert {"casual", "ranked", "ladder"} <= {match.kind_name for match in matches}
        assert len({match.club_id for match in matches}) == 3
        for match in matches:
            assert outcome(match.record())["totals"] == [seat.total for seat in match.seats.all()]
        finished = Event.objects.filter(state="finished", club__slug="main")
        assert sorted(event.format for event in finished) == ["knockout", "league", "swiss"]
        assert all(len(overview(event).podium) >= 3 for event in finished)
        assert Event.objects.get(state="upcoming").entries.exists()
    for url in ("/history/", "/leaderboard/", "/ladder/", "/c/sample-league/history/"):
        assert "Sample " in client.get(url).text
    with pytest.raises(CommandError, match="already"):
        demo()


@pytest.mark.parametrize(
    "who", [{}, {"is_guest": True, "has_played": True}, {"is_superuser": True, "has_played": True}]
)
def test_the_demo_refuses_a_site_with_a_real_player(demo, who):
    User.objects.create_user("Rita", **who)
    with pytest.raises(CommandError, match="real players"):
        demo()
    assert User.objects.count() == 1


def test_the_demo_names_its_range_of_sizes(demo):
    with pytest.raises(CommandError, match="from 10 to 2000"):
        demo(0)
