import pytest
from django.utils import timezone

from clubs.models import Sanction
from clubs.scope import club_scope
from games.bots.profile import Profile
from games.engine.cards import DECK
from games.engine.record import Event
from games.engine.round import deal
from games.engine.rules import CLASSIC, Rules
from games.kinds import KINDS
from games.services.simulated import simulate
from games.services.tables import Setup
from moderation import tasks
from moderation.fair_play import Figures, reactions
from moderation.models import Case, Report
from tests.games.matches import stored_log
from tests.moderation.steps import rows

SCRIPT = Profile(10, pace_ms=100, reaction_ms=100)
QUICKER_THAN_ANY_PERSON = Profile(10, pace_ms=300, reaction_ms=200)


def dealt(*nertz_tops):
    """A round in which each seat's nertz pile starts with these cards, top first."""
    decks = []
    for top in nertz_tops:
        rest = [card for card in reversed(DECK) if card not in top]
        size = CLASSIC.nertz_size - len(top)
        decks.append((*rest[:size], *reversed(top), *rest[size:]))
    round = deal(CLASSIC, decks)
    assert [hand.nertz[-1] for hand in round.hands] == [top[0] for top in nertz_tops]
    return round


def play(t, seat, card):
    return Event(t, "play", seat, card, "f")


def test_a_reaction_is_timed_from_the_card_turning_up_or_its_place_opening_whichever_is_later():
    round = dealt(["AS", "2S", "4S"], ["3S"])
    events = [play(1000, 0, "AS"), play(1450, 0, "2S"), play(1500, 1, "3S"), play(1800, 0, "4S")]
    assert list(reactions(round, events)) == [(0, 450), (1, 50), (0, 300)]


def test_a_play_that_could_be_planned_is_no_reaction_however_quick():
    round = dealt(["AS"], ["2S"])
    assert not list(reactions(round, [play(1000, 0, "AS"), Event(2000, "flip", 1), play(2010, 1, "2S")]))


def test_a_few_lucky_plays_are_not_enough():
    assert not Figures(reactions=9, median_ms=20, too_quick=9).inhuman


@pytest.fixture
def finish(committed, club, troll, member):
    """Tybalt plays like the script, and Mabel as quickly as a person ever could."""

    def finish(kind="ranked", seed="0"):
        profiles = {troll: SCRIPT, member: QUICKER_THAN_ANY_PERSON}
        log = simulate(KINDS[kind], profiles, Setup(rules=Rules(max_rounds=3), seed=seed), timezone.now())
        with committed():
            return stored_log(club, log)

    return finish


def test_a_script_gets_a_case_with_its_figures_and_no_punishment_while_a_fast_player_is_left_alone(
    finish, client_for, moderator, troll
):
    matches = [finish(seed=seed) for seed in "012"]
    tasks.check_fair_play(matches[0].pk)
    (case,) = rows(Case)
    assert case.subject == troll and not rows(Sanction)
    assert [report.table_id for report in rows(Report)] == [match.table_id for match in matches]
    timing = rows(Report)[0].evidence["timing"]
    assert f"{timing['median_ms']} ms" in client_for(moderator).get(case.get_absolute_url()).text


def test_unranked_matches_and_rounds_in_which_a_bot_stood_in_are_not_judged(finish, club):
    match = finish("casual")
    with club_scope(club):
        match.rounds.update(by_bot=[0])
    tasks.check_fair_play(match.pk)
    assert not rows(Case)
