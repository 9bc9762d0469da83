"""An entrant's one attempt: its table, and what is kept of each round."""

from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.dispatch import receiver
from django.utils.translation import gettext_lazy
from msgspec.structs import replace

from accounts.models import User
from accounts.signals import account_deleted, collect_data, guest_left_behind
from clubs.models import Membership
from clubs.permissions import why_cannot_play_ranked
from clubs.scope import all_clubs, club_scope
from games.engine import replay, scoring
from games.engine.moves import Illegal
from games.kinds import Archived, Chat, Kind, Listed, Seal, do_nothing, register
from games.live import decide
from games.live.entries import Opened
from games.live.policy import Policy
from games.live.store import LogGone
from games.models import Match, Round, Table
from games.models.challenges import Audience, Challenge, Entrant, Ghost
from games.services import logs, match_rows
from games.services.challenges import results
from games.services.challenges.access import apart_from, players_of, why_cannot_enter
from games.services.challenges.making import lock
from games.services.tables import Setup, first_entry, open_table

GHOSTS = 4


@transaction.atomic
def enter(challenge: Challenge, user: User) -> Entrant:
    """Opens the player's table, unless they have one. Under the lock, two tabs get the same."""
    lock(challenge)
    if reason := why_cannot_enter(challenge, user):
        raise ValidationError(reason, code="cannot_enter")
    entrant, _ = Entrant.objects.get_or_create(club=challenge.club, challenge=challenge, user=user)
    if entrant.table_id is None:
        entrant.ranked = not challenge.day or not (user.is_guest or why_cannot_play_ranked(user, challenge.club))
        entrant.table = open_table(challenge.club, CHALLENGE, [user], setup_of(challenge))
        entrant.save()
        if not challenge.day:  # whose page shows only results
            results.show_changes(challenge)
    return entrant


def setup_of(challenge: Challenge) -> Setup:
    return Setup(
        rules=challenge.rules,
        rounds=challenge.rounds,
        bots=challenge.profiles,
        decks=challenge.deals,
        seed=challenge.seed,
        closes_at=challenge.closes_at,
        auto_start=True,
    )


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
                    logs.submit(entrant.table, partial(decide.close, ending="abandoned"))
            results.settle(challenge)


def ghosts_for(entrant: Entrant, number: int) -> list[tuple[str, Ghost]]:
    """The leaders among the others who have played this round."""
    others = results.contenders(entrant.challenge).filter(rounds_played__gte=number)
    others = others.exclude(user__in={entrant.user_id, *apart_from(entrant.user)})
    leaders = others.select_related("user").order_by("-finished", "-points", "time_ms", "pk")[:GHOSTS]
    return [(str(other), other.ghosts[number - 1]) for other in leaders]


def ghost_of(stored: Round) -> Ghost:
    """The entrant's part in the round. They are always in the first seat."""
    round, t = stored.dealt(stored.match.rules), 0
    score = scoring.score(round, 0)
    steps = [(t, score.left, score.points)]
    for event in stored.record.events:
        if not isinstance(after := replay.step(round, event), Illegal):
            round, t = after, event.t
            score = scoring.score(round, 0)
            if (score.left, score.points) != steps[-1][1:]:
                steps.append((t, score.left, score.points))
    return Ghost(steps, t, called=round.caller == 0)


def entrant_at(table_id: str) -> Entrant | None:
    return Entrant.objects.filter(table=table_id).select_related("challenge__club", "challenge__creator").first()


def keep_round(round: Round) -> None:
    if entrant := entrant_at(round.match.table_id):
        ghost = ghost_of(round)
        entrant.played = [*entrant.played, msgspec.to_builtins(ghost)]
        entrant.rounds_played += 1
        entrant.points += ghost.points
        entrant.time_ms += ghost.ms + round.away_ms
        entrant.save(update_fields=["played", "rounds_played", "points", "time_ms"])
        results.show_changes(entrant.challenge)


def finish_attempt(table: Table) -> None:
    if (entrant := entrant_at(table.id)) is None:
        return
    challenge = entrant.challenge
    lock(challenge)
    if entrant.rounds_played:
        entrant.points += (challenge.rounds - entrant.rounds_played) * challenge.untouched_round
    entrant.finished = True
    entrant.save(update_fields=["points", "finished"])
    results.show_changes(challenge)
    results.settle(challenge)


def resume_attempt(table: Table, at: int) -> Opened:
    """Goes on from the archived rounds. A round that the site lost is dealt again."""
    entrant, match = Entrant.objects.get(table=table), Match.objects.filter(table=table).first()
    earlier = match_rows.results_of(match) if match else ()
    return first_entry(CHALLENGE, [entrant.user], replace(setup_of(entrant.challenge), earlier=earlier), at)


CHALLENGE = register(
    Kind(
        name="challenge",
        label=gettext_lazy("Challenge"),
        policy=Policy(
            hosted=False,
            pausable=False,
            confirmed=False,
            hurried=False,
            stand_ins=False,
            resumable=True,
            coached=False,
            aids=False,
            evened=False,
            judging="elsewhere",
        ),
        watchable=False,
        listed=Listed.NEVER,
        chat=Chat.NOBODY,
        leads_back=True,
        has_room=False,
        table_template="games/challenges/ghosts.html",
        confirm_template=None,
        result_template="games/result/challenge.html",
        archived=Archived.WITH_A_ROUND,
        entered_at=None,
        seal=Seal(
            opened=Q(table__entrant__challenge__closed_at__isnull=False),
            page_for_player=lambda match: Challenge.objects.get(entrants__table=match.table_id).url,
        ),
        in_club_history=False,  # Attempts have their standings, and would crowd everything else out.
        public_matches=Q(table__entrant__challenge__audience__in=[Audience.DAILY, Audience.CLUB, Audience.EVENT]),
        counts_in_careers=False,  # The deal may be known.
        rated=False,
        round_stored=keep_round,
        match_finished=do_nothing,
        table_closed=finish_attempt,
        reopening=resume_attempt,
    )
)


@receiver([account_deleted, guest_left_behind])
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
