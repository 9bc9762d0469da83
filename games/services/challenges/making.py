"""Making a challenge, and inviting people to it. Call these in the club's scope."""

import secrets
from collections.abc import Collection, Sequence
from datetime import timedelta

import msgspec
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _
from msgspec import Struct
from msgspec.structs import replace

from accounts.limits import allow
from accounts.models import User
from clubs.models import Club
from clubs.permissions import why_cannot_chat
from games.bots.profile import Profile
from games.engine.cards import shuffled_deck
from games.engine.rules import Rules, without_end
from games.live.entries import Deal
from games.models import Round
from games.models.challenges import Audience, Challenge, Entrant
from games.services.access import require_player
from games.services.challenges import notices
from games.services.challenges.access import invitable, invited_to
from games.services.history.matches import unsealed
from games.services.levels import level_for

CHALLENGES_AN_HOUR = 20
INVITATIONS_A_DAY = 200
INVITATIONS_TO_ONE_PLAYER_A_DAY = 10
CLUB_CHALLENGES_A_DAY = 3
DAY_S = 86400
LONGEST_WARNING = timedelta(days=1)
PRACTICE_TIME = timedelta(hours=2)


class Terms(Struct, frozen=True):
    """What every entrant plays."""

    rules: Rules
    bots: Sequence[Profile]
    deals: Sequence[Deal]
    known: bool = False


def fresh_terms(rules: Rules, bots: Sequence[Profile], rounds: int) -> Terms:
    chance = secrets.SystemRandom()
    decks = range(1 + len(bots))
    return Terms(rules, bots, [tuple(shuffled_deck(chance) for _deck in decks) for _round in range(rounds)])


def known_terms(round: Round, user: User | None) -> Terms:
    """The round again, with the player's own deck, and a bot holding each of the others."""
    match = round.match
    own = match.participants.filter(user=user.pk if user else 0, first_round__lte=round.number).first()
    if (
        user is None
        or own is None
        or own.seat.index in round.result.absent
        or not unsealed().filter(pk=match.pk).exists()
    ):
        message = _("You can only play a deal again if you played it, and its challenge is over.")
        raise ValidationError(message, code="not_your_round")
    others = list(match.seats.exclude(index__in=[own.seat.index, *round.result.absent]))
    stand_in = Profile(level_for(user))
    deal = tuple(round.record.piles[seat.index] for seat in (own.seat, *others))
    rules = replace(match.rules, nertz_size=round.nertz_sizes[own.seat.index])
    return Terms(rules, [seat.profile or stand_in for seat in others], [deal], known=True)


def unsaved(club: Club, terms: Terms, audience: str) -> Challenge:
    rules = replace(without_end(terms.rules), handicap=False)
    return Challenge(
        club=club,
        audience=audience,
        rule_changes=rules.changes(),
        rounds=len(terms.deals),
        bots=msgspec.to_builtins(list(terms.bots)),
        known=terms.known,
        deals=msgspec.to_builtins(list(terms.deals)),
        seed=secrets.token_hex(16),
    )


@transaction.atomic
def create(
    club: Club,
    creator: User,
    terms: Terms,
    length: timedelta,
    audience: str,
    invited: Collection[User] = (),
    previous: Challenge | None = None,
) -> Challenge:
    require_player(creator, club)
    if audience != Audience.PRACTICE:  # which the limit on tables covers
        _check_limits(club, creator, audience, invited)
    challenge = unsaved(club, terms, audience)
    challenge.creator, challenge.previous = creator, previous
    challenge.closes_at = challenge.created_at + length
    if not challenge.is_practice:
        challenge.remind_at = challenge.closes_at - min(length / 4, LONGEST_WARNING)
    challenge.save(force_insert=True)
    Entrant.objects.bulk_create(Entrant(club=club, challenge=challenge, user=user) for user in (creator, *invited))
    wording = notices.CHALLENGED_AGAIN if previous else notices.CHALLENGED
    notices.tell(challenge, invited_to(challenge), wording, creator, challenge.closes_at)
    return challenge


def practise(round: Round, user: User) -> Challenge:
    return create(round.club, user, known_terms(round, user), PRACTICE_TIME, Audience.PRACTICE)


@transaction.atomic
def return_match(challenge: Challenge, user: User) -> Challenge:
    """The same terms and people with new cards. Whoever asks first makes it, and the others are invited."""
    lock(challenge)
    entrants = [entrant.user for entrant in challenge.entrants.select_related("user")]
    if challenge.closed_at is None or challenge.creator_id is None or challenge.is_practice or user not in entrants:
        raise ValidationError(_("Only the players of a finished challenge can ask for a rematch."), code="no_rematch")
    if successor := Challenge.objects.filter(previous=challenge).first():
        return successor
    club = challenge.club
    to_club = challenge.audience == Audience.CLUB and not user.is_guest
    invited = [] if to_club else list(invitable(club, user, entrants))
    audience = Audience.CLUB if to_club else Audience.NAMED if invited else Audience.LINK
    terms = fresh_terms(challenge.rules, challenge.profiles, challenge.rounds)
    return create(club, user, terms, challenge.closes_at - challenge.created_at, audience, invited, challenge)


def lock(challenge: Challenge) -> None:
    """Holds the row until the transaction ends, and reads its times afresh."""
    locked = Challenge.objects.select_for_update(no_key=True)
    challenge.refresh_from_db(fields=["closes_at", "closed_at", "remind_at"], from_queryset=locked)


def _check_limits(club: Club, creator: User, audience: str, invited: Collection[User]) -> None:
    if (invited or audience == Audience.CLUB) and (reason := why_cannot_chat(creator, club)):
        message = _("%(reason)s You can still challenge people by link.")
        raise ValidationError(message, code="cannot_invite", params={"reason": reason})
    who = creator.pk
    if not allow("challenge", who, CHALLENGES_AN_HOUR, 3600):
        message = _("You can create %(limit)d challenges per hour. Please try again later.")
        raise ValidationError(message, code="too_many_challenges", params={"limit": CHALLENGES_AN_HOUR})
    if audience == Audience.CLUB and not allow("club-challenge", who, CLUB_CHALLENGES_A_DAY, DAY_S):
        message = _("You can challenge a whole club %(limit)d times a day.")
        raise ValidationError(message, code="too_many_club_challenges", params={"limit": CLUB_CHALLENGES_A_DAY})
    for user in invited:
        if not allow("invitation-to", (who, user.pk), INVITATIONS_TO_ONE_PLAYER_A_DAY, DAY_S):
            message = _("You can invite %(name)s %(limit)d times a day. Send a link instead.")
            params = {"name": user.shown_name, "limit": INVITATIONS_TO_ONE_PLAYER_A_DAY}
            raise ValidationError(message, code="too_many_invitations_to_one", params=params)
        if not allow("invitation", who, INVITATIONS_A_DAY, DAY_S):
            message = _("You can invite %(limit)d people a day by name. Send a link instead.")
            raise ValidationError(message, code="too_many_invitations", params={"limit": INVITATIONS_A_DAY})
