"""Random matches of every kind, through the real log and archive. Every screen must say the same."""

from collections import Counter
from random import Random

import pytest
from django.core.cache import cache
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from clubs.scope import club_scope
from games.bots.profile import Profile
from games.engine.rules import Rules
from games.kinds import KINDS
from games.live.verdict import COUNTED
from games.services import finishing
from games.services.challenges import attempts, making
from games.services.ranked import ratings
from games.tasks.challenges import keep_deadlines
from tests.games.challenges.attempts import challenge_in, move_deadline
from tests.games.ranked.results import everything
from tests.games.sitting import Sitting
from tests.games.tables import table_for
from tests.games.verdicts.screens import board_wins, career, says, winners_on_page

# Rounds of a few cards, in which totals are often level.
RULES = Rules(nertz_size=5, flip=1, call="auto", penalty=0, max_rounds=3)
MISHAPS = ["leave", "leave", "return", "return", "drop", "give up", "join", "join", "archive", "close"]


def mishap(sitting, chance, seated, watcher):
    who = chance.choice(seated)
    match chance.choice(MISHAPS):
        case "leave":
            sitting.leave(who)
        case "return":
            for user in seated:
                sitting.connect(user)
        case "drop":
            sitting.disconnect(who)
        case "give up":
            sitting.give_up(who)
        case "join":
            sitting.sit(watcher, 10)
        case "archive":
            sitting.archive()
        case "close" if chance.random() < 0.4:
            sitting.close("closed")


def play(table, chance, seated, watcher):
    sitting = Sitting(table, {user: chance.choice([0, 6, 8, 10, 10]) for user in seated})
    for _ in range(chance.randint(0, 4)):
        sitting.play(chance.choice([500, 5000, 15_000, 70_000]))
        mishap(sitting, chance, seated, watcher)
    return sitting.play(), sitting.archive()


def play_at_a_table(club, kind, people, chance):
    seated = people[: chance.randint(2, 3)] if KINDS[kind].policy.stand_ins else people[:1]
    bots = [Profile(chance.choice([5, 9]))] * chance.randint(1, 2)
    table = table_for(club, *seated, kind=kind, rules=RULES, bots=bots, auto_start=True, seed=str(chance.random()))
    sitting, match = play(table, chance, seated, watcher=people[3])
    if match is None:
        return []
    view = sitting.view
    with club_scope(club):
        assert match.verdict() == view.verdict, "the final screen"
        if match.kind.rated and not match.void and chance.random() < 0.25:
            finishing.void(match)
            return [(match, user, ("void", view.verdict.places[index])) for index, user in enumerate(seated)]
    assert view.winner == view.verdict.winner
    assert set(winners_on_page(match)) <= ({view.seats[view.winner].name} if view.winner is not None else set())
    users = {user.pk: user for user in people}
    return [(match, users[one.user], (one.result, view.verdict.places[one.seat])) for one in view.verdict.people]


def play_a_challenge(club, people, chance, monkeypatch):
    monkeypatch.setattr(making.secrets, "SystemRandom", lambda: chance)
    challenge, matches = challenge_in(club, people[0], rounds=2), {}
    for user in people[: chance.randint(1, 3)]:
        with club_scope(club):
            table = attempts.enter(challenge, user).table
        sitting, matches[user] = play(table, chance, [user], watcher=people[3])
        assert sitting.view.winner is None
    move_deadline(challenge, seconds=-1)
    keep_deadlines()
    with club_scope(club):
        ranks = {one.user: (-one.points, one.time_ms) for one in challenge.entrants.all() if one.rounds_played}
    order, expected = sorted(ranks.values()), []
    for user, rank in ranks.items():
        first = "tied" if order.count(rank) > 1 else "won" if len(order) > 1 else "unplaced"
        expected.append((matches[user], user, (first if rank == order[0] else "lost", order.index(rank) + 1)))
    return expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "examples"), [("ranked", 14), ("casual", 12), ("challenge", 4), ("ladder", 3), ("lesson", 1)]
)
def test_every_screen_agrees_on_a_random_match(default_club, people, monkeypatch, kind, examples):
    club = default_club

    @settings(max_examples=examples, suppress_health_check=list(HealthCheck))
    @given(st.integers(0, 10**6))
    @transaction.atomic
    def check(seed):
        cache.clear()
        chance = Random(seed)
        if kind == "challenge":
            expected = play_a_challenge(club, people, chance, monkeypatch)
        else:
            expected = play_at_a_table(club, kind, people, chance)
        assert Counter(result for _, _, (result, _) in expected)["won"] <= 1
        for match, user, (result, place) in expected:
            assert says(match, user) == (result, place)
            counted = match.kind.counts_in_careers and result in COUNTED
            assert career(club, user) == (int(counted), int(counted and result == "won"))
            assert board_wins(club, user) == (int(result == "won") if match.kind.rated and counted else None)
        with club_scope(club):
            rated = everything()
            ratings.rebuild(club)
            assert everything() == rated
        transaction.set_rollback(True)

    check()
