"""All that follows from a match's verdict, in its order. Call these in the club's scope."""

from functools import partial

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.live.verdict import Verdict, voided
from games.models import Match, MatchSeat, Participant
from games.models.inbox import Wording
from games.services import inbox, logs, news
from games.services.history import careers
from games.services.ranked import ratings
from games.services.standings import keeping as standings
from games.signals import match_finished

VOIDED = Wording(
    "match_voided", gettext_noop("Your rating went from {before} to {after}, because a moderator voided your match")
)


def finish(match: Match, verdict: Verdict) -> None:
    """Gives a match that has ended its verdict, or a new one that corrects it. Runs in a transaction.

    Rating holds the whole club's lock until the commit, so the careers and the standings come before it.
    """
    store_verdict(match, verdict)
    careers.update(match)
    standings.update(match)
    if match.kind.rated:
        ratings.rate_match(match)
    match.kind.match_finished(match)
    match_finished.send(Match, match=match)


def correct(match: Match, verdict: Verdict) -> None:
    """A new verdict for a match that was played at a live table, whose final screen then gives way to its page."""
    finish(match, verdict)
    transaction.on_commit(partial(_drop_final_screen, match.table_id), robust=True)


def store_verdict(match: Match, verdict: Verdict) -> None:
    """Also for a running match, whose page shows the places so far."""
    match.void, match.placed = verdict.void or "", verdict.placed
    match.save()
    seats = list(match.seats.all())
    for seat, place in zip(seats, verdict.places, strict=False):  # A log that lost its tail may have lost a latecomer.
        seat.place, seat.won = place, seat.index == verdict.winner
    MatchSeat.objects.bulk_update(seats, ["place", "won"])
    for person in verdict.people:
        participant = Participant.objects.filter(seat=seats[person.seat], user=person.user)
        participant.update(result=person.result, left=person.left)
    news.tell_table(match.table_id, "result")


@transaction.atomic
def void(match: Match, reason: Match.Void = Match.Void.MODERATOR) -> None:
    """Leaves every rating, board and total as if the match had never been played, and tells its players."""
    match.refresh_from_db(from_queryset=Match.objects.select_for_update(no_key=True))
    if not (match.kind.rated and match.ending):
        raise ValidationError(_("Only a finished ranked match can be voided."), code="not_voidable")
    if match.void == reason:
        raise ValidationError(_("That match has already been voided."), code="already_void")
    rated = [] if match.void else [participant.user for participant in match.participants.select_related("user")]
    before = {user: ratings.value_of(user) for user in rated if user.is_active}
    correct(match, voided(match.verdict(), reason))
    for user, value in before.items():
        inbox.notify([user], VOIDED, match.url, club=match.club, before=value, after=ratings.value_of(user))


def _drop_final_screen(table_id: str) -> None:
    """The log still gives the first verdict. Without it, the table's address leads to the match's page."""
    logs.discard(table_id)
    news.tell_table(table_id, "corrected")
