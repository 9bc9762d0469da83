"""Sample data for an empty site, so that every page can be looked at."""

from collections.abc import Callable

from django.db import transaction

from nertz_site.demo import challenges, events, friends, lobby, matches, moderation, people
from nertz_site.demo.sample import Sample

# In order: each may use what the earlier ones have put in the sample.
FILLS: list[Callable[[Sample], str]] = [
    people.fill_players,
    people.fill_clubs,
    matches.fill_matches,
    matches.fill_ladder,
    moderation.fill_moderation,
    lobby.fill_lobby,
    challenges.fill_challenges,
    events.fill_events,
    friends.fill_friends,
]


@transaction.atomic
def fill_site(sample: Sample, report: Callable[[str], None]) -> None:
    for fill in FILLS:
        report(fill(sample))
