from typing import NamedTuple

from django import template

from clubs.permissions import Visitor
from games.live.protocol import TableView

register = template.Library()


class OwnSeat(NamedTuple):
    has_cards: bool
    sits_out: bool
    is_latecomer: bool  # it waits for its first deal


@register.simple_tag
def own_seat(view: TableView, user: Visitor) -> OwnSeat | None:
    for index, seat in enumerate(view.seats):
        if any(person.user == user.pk and not person.left for person in seat.people):
            has_cards = index not in view.absent
            has_played = any(index not in result.absent for result in view.results)
            return OwnSeat(has_cards, seat.sits_out, is_latecomer=not (has_cards or has_played))
    return None
