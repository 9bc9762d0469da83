import pytest

from clubs.models import Club
from clubs.permissions import why_cannot_play
from games.services import runtime
from tests.walker.world import World, quick_daily


@pytest.fixture
def world_in(owner, member, outsider, default_club, monkeypatch, settings):
    """world_in(club) fills a club, which may be the default one, and returns its `World`."""
    settings.MIDDLEWARE = [name for name in settings.MIDDLEWARE if "health" not in name]  # an event loop a request
    monkeypatch.setattr(runtime, "_report_marked", lambda table_id: None)  # its thread cannot see this transaction

    def world_in(club):
        for other in Club.objects.exclude(pk=club.pk):
            if not why_cannot_play(outsider, other):
                quick_daily(other, outsider)
        return World(club, owner, member)

    return world_in
