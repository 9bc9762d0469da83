"""A player studies their own attempt while it is still sealed, and learns no card that they did not see."""

import re
from datetime import date
from random import Random

import pytest

from clubs.scope import club_scope
from games.engine.cards import shuffled_deck
from games.engine.view import hand_view
from games.models import Round
from games.models.progress import ReviewedRound
from games.services.history.reviewing import review_round
from games.study.steps import steps
from games.tasks.challenges import keep_deadlines
from tests.games.challenges.attempts import challenge_in, move_deadline, play

CSRF_TOKEN = re.compile(r"\b[A-Za-z0-9]{64}\b")


def study_pages(club, entrant):
    return [club.url(route, entrant.table_id, 1) for route in ("review", "replay")]


def daily_in(club, creator):
    challenge = challenge_in(club, creator, audience="daily")
    challenge.day = date(2027, 1, 1)
    with club_scope(club):
        challenge.save()
    return challenge


def cards_turned_up(round):
    """For each seat."""
    first = round.dealt(round.match.rules)
    positions = [first, *(step.after for step in steps(first, round.record.events))]
    views = [[hand_view(position, seat) for position in positions] for seat in range(len(first.hands))]
    return [{card for view in seat for pile in (*view.work, view.waste, [view.top]) for card in pile} for seat in views]


def swap_the_unseen_cards(round):
    """Each takes the place of another, and the round is reviewed again."""
    decks = []
    for deck, seen in zip(round.record.piles, cards_turned_up(round), strict=True):
        unseen = [card for card in deck if card not in seen]
        swapped = dict(zip(unseen, unseen[1:] + unseen[:1], strict=True))
        decks.append(" ".join(swapped.get(card, card) for card in deck))
    assert decks[0] != round.play["decks"][0]
    round.play["decks"] = decks
    round.save()
    ReviewedRound.objects.all().delete()
    review_round(round)


def test_ones_own_attempt_opens_as_soon_as_it_is_over_and_to_nobody_else(club, owner, member, client_for):
    challenge = challenge_in(club, owner)
    entrant = play(challenge, owner)
    play(challenge, member)
    for url in study_pages(club, entrant):
        page = client_for(owner).get(url, {"seat": 1})
        assert (page.status_code, page.context["seat"]) == (200, 0)
        assert challenge.url in page.text and club.url("practise_deal", entrant.table_id, 1) not in page.text
        assert [client_for(other).get(url).status_code for other in (member, None)] == [403, 403]
    assert study_pages(club, entrant)[0] in client_for(owner).get(club.url("table_result", entrant.table_id)).text


@pytest.mark.parametrize("is_over", [False, True])
def test_no_page_tells_a_player_that_their_own_attempt_is_not_theirs(club, owner, client_for, is_over):
    challenge = challenge_in(club, owner, rounds=3)
    entrant = play(challenge, owner, rounds=1, then_expire=is_over)
    shut = [club.url("record", entrant.table_id), *([] if entrant.finished else study_pages(club, entrant))]
    for url in [club.url("match", entrant.table_id), *shut]:
        page = client_for(owner).get(url, follow=True)
        assert (page.status_code, page.redirect_chain) == (200, [(challenge.url, 302)])
    assert ("/replay/" in client_for(owner).get(club.url("player", owner.pk)).text) == entrant.finished


def test_what_is_sent_does_not_depend_on_any_card_that_stayed_face_down(club, owner, client_for):
    challenge = daily_in(club, owner)
    with club_scope(club):
        challenge.rule_changes, challenge.bots = {}, [{"level": 9}] * 2
        challenge.deals, challenge.seed = [[shuffled_deck(Random(seat)) for seat in range(3)]], "0"
        challenge.save()
    entrant, client = play(challenge, owner, level=2), client_for(owner)
    urls = [*study_pages(club, entrant), club.url("player", owner.pk)]
    before = [CSRF_TOKEN.sub("", client.get(url).text) for url in urls]
    with club_scope(club):
        round = Round.objects.get()
        assert set(re.findall(r'data-card="(..)"', before[0] + before[2])) <= cards_turned_up(round)[0]
        assert all("data-card" in page for page in before[::2])
        swap_the_unseen_cards(round)
    assert [CSRF_TOKEN.sub("", client.get(url).text) for url in urls] == before


def test_a_daily_deal_is_on_ones_own_page_at_once_and_on_others_when_it_closes(club, owner, member, client_for):
    challenge = daily_in(club, owner)
    entrant, url = play(challenge, owner), club.url("player", owner.pk)
    assert study_pages(club, entrant)[0] in client_for(owner).get(url).text
    theirs = client_for(member).get(url)
    assert entrant.table_id not in theirs.text and "data-card" not in theirs.text and not theirs.context["dailies"]
    move_deadline(challenge, seconds=-1)
    keep_deadlines()
    theirs = client_for(member).get(url)
    assert study_pages(club, entrant)[0] in theirs.text
    assert [summary.title for summary in theirs.context["summaries"]] == ["Daily deal"]
