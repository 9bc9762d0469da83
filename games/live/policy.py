"""How a table behaves. A log's first entry carries its policy, so that `live` need not know the kinds of table."""

from typing import Literal

from msgspec import Struct

# How a match is judged: every seat against the others, the people among themselves, or not at this table.
Judging = Literal["seats", "people", "elsewhere"]


class Policy(Struct, frozen=True, kw_only=True):
    hosted: bool  # people may sit down, and the host arranges the seats and the rules
    pausable: bool
    confirmed: bool  # everybody says that they are ready before the first deal
    hurried: bool  # the next round is dealt unasked, and the table closes once nobody plays on
    stand_ins: bool  # a bot plays for whoever is away
    resumable: bool  # it waits between rounds until it closes, and an interrupted round is scored as it stands
    coached: bool  # the bots wait, and the table never jams
    aids: bool  # the browser may highlight playable cards
    evened: bool  # near players' moves wait as long as the farthest one's
    judging: Judging
    # With `confirmed`: its people are called from elsewhere, so it waits until it is told to start without them.
    summoned: bool = False


def version_1_policy(kind: str) -> Policy:
    """A log of version 1 names only its kind."""
    return Policy(
        hosted=kind == "casual",
        pausable=kind in ("casual", "ladder"),
        confirmed=kind == "ranked",
        hurried=kind == "ranked",
        stand_ins=kind in ("casual", "ranked"),
        resumable=kind == "challenge",
        coached=kind == "lesson",
        aids=kind not in ("ranked", "challenge"),
        evened=False,
        judging="people" if kind == "ranked" else "elsewhere" if kind == "challenge" else "seats",
    )


# For a table that only shows a simulation or a replay.
UNATTENDED = Policy(
    hosted=False,
    pausable=False,
    confirmed=False,
    hurried=False,
    stand_ins=False,
    resumable=False,
    coached=False,
    aids=False,
    evened=False,
    judging="elsewhere",
)
