from itertools import pairwise

from accounts import friends
from clubs.models import DEFAULT_SLUG, Club
from nertz_site.demo.sample import Sample
from social.services import friendships


def fill_friends(sample: Sample) -> str:
    """Each player is friends with those next to them in level, and one has a request waiting."""
    players = list(sample.levels)
    pairs = list(pairwise(players))
    for sender, receiver in pairs:
        friends.ask(sender, receiver)
        friends.accept(receiver, sender)
    friendships.ask(players[-1], players[0], Club.objects.get(slug=DEFAULT_SLUG))
    return f"{len(pairs)} friendships, and a friend request"
