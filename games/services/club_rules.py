"""The rules that a club has chosen. It stores only what differs from Classic."""

import msgspec

from clubs.models import Club
from games.engine.rules import Rules


def default_rules(club: Club) -> Rules:
    return msgspec.convert(club.default_rules, Rules)


def ranked_rules(club: Club) -> Rules:
    return msgspec.convert(club.ranked_rules, Rules)
