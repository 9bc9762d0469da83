"""What becomes of a player's pads when their account is downloaded, merged or deleted."""

from typing import Any

from django.db.models import Q
from django.dispatch import receiver
from django.utils.translation import ngettext_lazy

from accounts import merging
from accounts.models import User
from accounts.signals import account_deleted, collect_belongings, collect_data, guest_merged
from clubs.scope import all_clubs, club_scope
from pads.models import Pad, PadSeat
from pads.services.access import changing, kept
from pads.stewards import STEWARDS


@receiver(collect_data)
def pad_data(user: User, **kwargs: Any) -> dict[str, Any]:
    with all_clubs():
        pads = kept().filter(keeper=user).select_related("club").prefetch_related("seats")
        return {"score_pads": [_data_of(pad) for pad in pads]}


@receiver(collect_belongings)
def count_pads(guest: User, **kwargs: Any) -> list[str]:
    with all_clubs():
        return merging.counted(kept().filter(keeper=guest).count(), ngettext_lazy("%d score pad", "%d score pads"))


@receiver(guest_merged)
def move_pads(guest: User, user: User, **kwargs: Any) -> None:
    """One person can't have two seats, so on a pad that names both, the guest's is just a name from now on."""
    merging.move(Pad, "keeper", guest, user)
    merging.move(PadSeat, "user", guest, user, unique_with=["pad"])
    _change_seats_of(guest, user=None)


@receiver(account_deleted)
def forget_pads(user: User, **kwargs: Any) -> None:
    """A saved match stays, for its other players. A steward sees to the names on its own pads."""
    with all_clubs():
        Pad.objects.filter(keeper=user, match=None).exclude(kind_name__in=STEWARDS).delete()
    _change_seats_of(user, ~Q(kind_name__in=STEWARDS), name="")


def _change_seats_of(named: User, *which_pads: Q, **values: object) -> None:
    with all_clubs():
        pads = list(Pad.objects.filter(*which_pads, seats__user=named).select_related("club").order_by("id"))
    for pad in pads:
        with club_scope(pad.club), changing(pad):
            pad.seats.filter(user=named).update(**values)


def _data_of(pad: Pad) -> dict[str, Any]:
    names = [str(seat) for seat in pad.seats.all()]
    return {
        "link": pad.url,
        "started_at": pad.created_at,
        "names": names,
        "rules": pad.rule_changes,
        "rounds": pad.counted,
    }
