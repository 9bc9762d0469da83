"""Reviews each round once, as it is archived, for the people who played it themselves."""

from typing import Any

import msgspec
from django.dispatch import receiver

from accounts.merging import move
from accounts.models import User
from accounts.signals import account_deleted, collect_data, guest_left_behind, guest_merged
from clubs.scope import all_clubs
from games.models import Match, OwnRound, Round
from games.models.challenges import Entrant
from games.models.progress import ReviewedRound
from games.services.history.matches import unsealed
from games.signals import match_finished, round_archived
from games.study.bests import key_for_bests
from games.study.figures import Figures, figures, monday_of
from games.study.steps import steps


@receiver(round_archived)
def review_round(round: Round, **kwargs: Any) -> None:
    own_rounds = OwnRound.objects.filter(round=round, participant__user__deleted_at=None)
    if not (own_rounds := own_rounds.select_related("participant__seat")):
        return
    match = round.match
    first = round.dealt(match.rules)
    played = list(steps(first, round.record.events))
    known_deal = Entrant.objects.filter(table=match.table_id, challenge__known=True).exists()
    ReviewedRound.objects.bulk_create(
        ReviewedRound(
            club=match.club,
            own=own,
            user_id=own.participant.user_id,
            ended_at=round.ended_at,
            week=monday_of(round.ended_at.astimezone(match.club.zone).date()),
            bests_key=key_for_bests(match.rules, round.nertz_sizes[own.participant.seat.index], known_deal=known_deal),
            **msgspec.to_builtins(found),
        )
        for own in own_rounds
        if (found := figures(first, played, own.participant.seat.index, round.duration_ms))
    )


@receiver(match_finished)
def follow_verdict(match: Match, **kwargs: Any) -> None:
    void = bool(match.void)
    ReviewedRound.objects.filter(own__round__match=match).exclude(void=void).update(void=void)


@receiver(guest_merged)
def merge_rounds(guest: User, user: User, **kwargs: Any) -> None:
    move(ReviewedRound, "user", guest, user)


@receiver([account_deleted, guest_left_behind])
def forget_rounds(user: User, **kwargs: Any) -> None:
    with all_clubs():
        ReviewedRound.objects.filter(user=user).delete()


@receiver(collect_data)
def round_data(user: User, **kwargs: Any) -> dict[str, Any]:
    """Like the matches, without those that are sealed."""
    with all_clubs():
        theirs = ReviewedRound.objects.filter(user=user, own__round__match__in=unsealed()).order_by("ended_at")
        return {"rounds": list(theirs.values("club__name", "ended_at", "void", *Figures.__struct_fields__))}
