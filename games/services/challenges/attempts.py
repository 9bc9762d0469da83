"""An entrant's one attempt: its table, and what is kept of each round."""

from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.dispatch import receiver

from accounts.models import User
from accounts.signals import account_deleted, collect_data
from clubs.models import Membership
from clubs.permissions import why_cannot_play_ranked
from clubs.scope import all_clubs, club_scope
from games.engine import replay, scoring
from games.engine.moves import Illegal
from games.engine.record import RoundRecord
from games.engine.round import deal
from games.engine.rules import Rules
from games.live import decide
from games.live.store import LogGone
from games.models import Kind, Match, Round, Table
from games.models.challenges import Audience, Challenge, Entrant, Ghost
from games.services import tables
from games.services.challenges import results
from games.services.challenges.access import apart_from, players_of, why_cannot_enter
from games.services.challenges.making import lock
from games.signals import match_finished, round_archived, table_copied

GHOSTS = 4


@transaction.atomic
def enter(challenge: Challenge, user: User) -> Entrant:
    """Opens the player's table, unless they have one. Under the lock, two tabs get the same."""
    lock(challenge)
    if reason := why_cannot_enter(challenge, user):
        raise ValidationError(reason)
    entrant, _ = Entrant.objects.get_or_create(club=challenge.club, challenge=challenge, user=user)
    if entrant.table_id is None:
        entrant.ranked = not challenge.day or not (user.is_guest or why_cannot_play_ranked(user, challenge.club))
        entrant.table = tables.open_table(
            challenge.club,
            user,
            kind="challenge",
            rules=challenge.table_rules,
            bots=challenge.profiles,
            decks=challenge.deals,
            seed=challenge.seed,
            closes_at=challenge.closes_at,
            auto_start=True,
        )
        entrant.save()
        if not challenge.day:  # whose page shows only results
            results.show_changes(challenge)
    return entrant


def stop_waiting_for(user_id: int, club_id: int | None) -> None:
    """Settles the challenges that a player who is now shut out may have been holding up."""
    with all_clubs():
        clubs = [club_id] if club_id else Membership.objects.filter(user=user_id).values("club")
        theirs = Q(pk__in=Entrant.objects.filter(user=user_id).values("challenge"))
        held_up = Challenge.objects.filter(theirs | Q(audience=Audience.CLUB, club__in=clubs), closed_at=None, day=None)
        challenges = list(held_up.select_related("club"))
    for challenge in challenges:
        with club_scope(challenge.club):
            stranded = challenge.entrants.filter(user=user_id, finished=False)
            entrant = stranded.exclude(user__in=players_of(challenge.club)).first()
            if entrant and entrant.table:  # which would wait for them until the deadline
                with suppress(LogGone):
                    tables.submit(entrant.table, partial(decide.close, ending="abandoned"))
            results.settle(challenge)


def ghosts_for(entrant: Entrant, number: int) -> list[tuple[str, Ghost]]:
    """The leaders among the others who have played this round."""
    others = results.contenders(entrant.challenge).filter(rounds_played__gte=number)
    others = others.exclude(user__in={entrant.user_id, *apart_from(entrant.user)})
    leaders = others.select_related("user").order_by("-finished", "-points", "time_ms", "pk")[:GHOSTS]
    return [(str(other), other.ghosts[number - 1]) for other in leaders]


def ghost_of(rules: Rules, record: RoundRecord) -> Ghost:
    """The entrant is always in the first seat."""
    round, t = deal(rules, record.piles), 0
    score = scoring.score(round, 0)
    steps = [(t, score.left, score.points)]
    for event in record.events:
        if not isinstance(after := replay.step(round, event), Illegal):
            round, t = after, event.t
            score = scoring.score(round, 0)
            if (score.left, score.points) != steps[-1][1:]:
                steps.append((t, score.left, score.points))
    return Ghost(steps, t, called=round.caller == 0)


@receiver(round_archived)
def keep_round(round: Round, **kwargs: Any) -> None:
    if entrant := _entrant_at(round.match.table):
        ghost = ghost_of(round.match.rules, round.record)
        entrant.played = [*entrant.played, msgspec.to_builtins(ghost)]
        entrant.rounds_played += 1
        entrant.points += ghost.points
        entrant.time_ms += ghost.ms
        entrant.save(update_fields=["played", "rounds_played", "points", "time_ms"])
        results.show_changes(entrant.challenge)


@receiver(match_finished)
def finish_attempt(match: Match, **kwargs: Any) -> None:
    _finish(match.table)


@receiver(table_copied)
def finish_empty_attempt(table: Table, **kwargs: Any) -> None:
    """A table that closes without a whole round leaves no match."""
    if table.status == Table.Status.FINISHED and not table.rounds_played:
        _finish(table)


def _finish(table: Table) -> None:
    entrant = _entrant_at(table)
    if entrant is None or entrant.finished:
        return
    challenge = entrant.challenge
    lock(challenge)
    if entrant.rounds_played:
        # As if dealt and never touched. Otherwise it would pay to stop after one good round.
        unplayed = challenge.rounds - entrant.rounds_played
        entrant.points -= unplayed * challenge.rules.penalty * challenge.rules.nertz_size
    entrant.finished = True
    entrant.save(update_fields=["points", "finished"])
    results.show_changes(challenge)
    results.settle(challenge)


def _entrant_at(table: Table) -> Entrant | None:
    if table.kind != Kind.CHALLENGE:
        return None
    return Entrant.objects.filter(table=table).select_related("challenge__club").first()


@receiver(account_deleted)
def withdraw_everywhere(user: User, **kwargs: Any) -> None:
    """Their results stay, without a name, in their friends' standings, but leave the daily leaderboards."""
    with all_clubs():
        theirs = Entrant.objects.filter(user=user)
        theirs.exclude(challenge__day=None).update(ranked=False)
        invitations = list(theirs.filter(table=None).select_related("challenge__club"))
    for entrant in invitations:
        with club_scope(entrant.challenge.club):
            entrant.delete()
            results.settle(entrant.challenge)


@receiver(collect_data)
def challenge_data(user: User, **kwargs: Any) -> dict[str, Any]:
    about = ("club__name", "challenge__audience", "challenge__day", "challenge__closes_at")
    with all_clubs():
        theirs = Entrant.objects.filter(user=user).order_by("pk")
        return {"challenges": list(theirs.values(*about, "rounds_played", "points", "time_ms", "ranked"))}
