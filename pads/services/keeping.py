"""Starting a pad and writing on it. Call these in the club's scope."""

import re
from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import names as player_names
from accounts.limits import allow
from accounts.models import User
from accounts.text import clean_line, fold, isolated
from clubs.models import Club
from clubs.permissions import Visitor
from clubs.scope import all_clubs
from games.engine.rules import MAX_SEATS, MIN_SEATS, Rules, for_rounds
from games.kinds import Kind
from games.services import news
from games.services.access import require_player
from pads import counting
from pads.counting import Counted
from pads.kind import BY_HAND
from pads.models import UNSAVED_KEPT, Pad, PadSeat
from pads.services.access import keeping, require_keeper, writing
from pads.services.scores import scores_of
from pads.stewards import STEWARDS

PADS_AN_HOUR = 60
MOST_ROUNDS = 200
PAIR_SIGNS = re.compile("[&+/]")  # as in "Mom & Dad"


def open_pad(
    club: Club, keeper: User, names: Sequence[str], rules: Rules, *, rounds: int | None = None, kind: Kind = BY_HAND
) -> Pad:
    """With `rounds`, the match is just that many, with no target and no tie-break."""
    require_player(keeper, club)
    names = clean_names(club, names)
    if not allow("pad", keeper.pk, PADS_AN_HOUR, 3600):
        message = _("You can start %(limit)d score pads per hour. Please try again later.")
        raise ValidationError(message, "too_many_pads", {"limit": PADS_AN_HOUR})
    return lay_pad(club, keeper, [(name, None) for name in names], rules, rounds=rounds, kind=kind)


@transaction.atomic
def lay_pad(
    club: Club, keeper: User, seats: Sequence[tuple[str, User | None]], rules: Rules, *, rounds: int | None, kind: Kind
) -> Pad:
    """Each seat has a name, and may stand for a member. The caller has checked them."""
    changes = (for_rounds(rules, rounds) if rounds else rules).changes()
    pad = Pad.objects.create(
        club=club, keeper=keeper, kind_name=kind.name, rule_changes=changes, fixed_rounds=bool(rounds)
    )
    PadSeat.objects.bulk_create(
        PadSeat(club=club, pad=pad, index=at, name=name[: player_names.MAX_LENGTH], user=user)
        for at, (name, user) in enumerate(seats)
    )
    return pad


def clean_names(club: Club, typed: Sequence[str]) -> list[str]:
    """The names as they are stored. Each is held to the rules for a player's name, and to the club's word list."""
    if not MIN_SEATS <= len(typed) <= MAX_SEATS:
        message = _("A score pad takes %(least)d to %(most)d names.")
        raise ValidationError(message, "name_count", {"least": MIN_SEATS, "most": MAX_SEATS})
    names: dict[str, str] = {}
    for name in (clean_name(club, each) for each in typed):
        if fold(name) in names:
            params = {"name": isolated(name)}
            raise ValidationError(_("Two players are named %(name)s. Add an initial to one."), "same_name", params)
        names[fold(name)] = name
    return list(names.values())


def clean_name(club: Club, typed: str) -> str:
    name = player_names.tidy(clean_line(typed))
    try:
        _check_name(club, name)
    except ValidationError as refusal:
        params = {"name": isolated(name[:40]), "why": refusal.messages[0]}
        raise ValidationError(_("“%(name)s”: %(why)s"), "bad_name", params) from None
    return name


def enter_round(pad: Pad, actor: Visitor, number: int, round: Counted) -> None:
    """Adds the next round, or corrects the one with this number and the same key. It can safely be repeated."""
    with writing(pad, actor):
        rounds = pad.rounds
        if not 1 <= number <= len(rounds):
            _check_is_next(pad, number)
        elif rounds[number - 1].key != round.key:
            message = _("Round %(round)d was already entered on another page. Save yours again to replace it.")
            raise ValidationError(message, "round_taken", {"round": number})
        rounds[number - 1 : number] = [round]
        pad.rounds = rounds
        _check_rounds(pad)


def remove_last_round(pad: Pad, actor: Visitor, number: int) -> None:
    """`number` is the round that the keeper means, so that an old page can't remove another."""
    with writing(pad, actor):
        if not number or number != len(pad.counted):
            raise ValidationError(_("Only the latest round can be removed."), "not_last_round")
        if number == 1 and pad.match:
            raise ValidationError(_("A saved match needs at least one round."), "only_round")
        pad.counted.pop()
        pad.stopped = pad.stopped and number > 1


def set_stopped(pad: Pad, actor: Visitor, stopped: bool) -> None:
    """Ends the match with the totals as they stand, or takes that back."""
    with writing(pad, actor):
        if not pad.counted:
            raise ValidationError(_("Enter a round first."), "no_rounds")
        pad.stopped = stopped


def rearrange(pad: Pad, actor: Visitor, names: Sequence[str], rules: Rules) -> None:
    """Changes the names and the rules, and scores every round anew. A further name joins from the next round."""
    with keeping(pad, actor):
        names, seats = clean_names(pad.club, names), list(pad.seats.all())
        if pad.counted and len(names) < len(seats):
            message = _("Nobody can be removed once a round is in. Press “Sat out” for them in the next rounds.")
            raise ValidationError(message, "name_needed")
        pad.seats.filter(index__gte=len(names)).delete()
        for index, name in enumerate(names):
            seat = seats[index] if index < len(seats) else PadSeat(club=pad.club, pad=pad, index=index)
            if seat.withdrawn and name != seat.shown_name:
                message = _("%(name)s took themselves off this match, so that name can’t be changed.")
                raise ValidationError(message, "withdrawn", {"name": seat.shown_name})
            seat.name = name
            seat.save()
        pad.rule_changes = (for_rounds(rules, pad.rules.max_rounds) if pad.fixed_rounds else rules).changes()
        _check_rounds(pad)


@transaction.atomic
def throw_away(pad: Pad, actor: Visitor) -> None:
    require_keeper(pad, actor)
    pad.refresh_from_db(from_queryset=Pad.objects.select_for_update())
    if pad.match_id:
        raise ValidationError(
            _("This match is in the club’s history, so its score pad can’t be deleted."), "already_saved"
        )
    news.tell_followers(pad.id, "pad")
    pad.delete()


def forget_unsaved() -> None:
    with all_clubs():
        old = Pad.objects.filter(match=None, changed_at__lte=timezone.now() - UNSAVED_KEPT)
        old.exclude(kind_name__in=STEWARDS).delete()


def _check_name(club: Club, name: str) -> None:
    player_names.check_spelling(PAIR_SIGNS.sub("-", name))
    player_names.check_wording(PAIR_SIGNS.sub(" ", name))
    if word := club.bad_word_in(name):
        raise ValidationError(_("“%(word)s” isn’t allowed here."), "bad_word", {"word": word})


def _check_is_next(pad: Pad, number: int) -> None:
    if number != len(pad.counted) + 1:
        raise ValidationError(_("The next round is round %(next)d."), "not_next_round", {"next": len(pad.counted) + 1})
    if number > MOST_ROUNDS:
        raise ValidationError(_("A score pad holds %(limit)d rounds."), "too_many_rounds", {"limit": MOST_ROUNDS})
    if scores_of(pad).is_over:
        message = _("The match ended with round %(last)d. To keep playing, raise the target or the round limit.")
        raise ValidationError(message, "match_over", {"last": number - 1})


def _check_rounds(pad: Pad) -> None:
    counting.check(pad.rules, pad.rounds, [isolated(seat.shown_name) for seat in pad.seats.all()])
