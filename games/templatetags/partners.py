from typing import Any

from django import template
from django.template import RequestContext

from games.live.protocol import TableView

register = template.Library()


@register.inclusion_tag("games/partners/offers.html", takes_context=True)
def partner_offers(context: RequestContext) -> dict[str, Any]:
    """The viewer's requests to share a seat, and the ways to make one. For a fragment of the table's seats."""
    view: TableView = context["view"]
    user_id, waiting = context.request.user.pk, view.phase == "waiting"
    is_open = view.phase != "finished" and not view.last_round
    singles = {seat.user: seat.name for seat in view.singles}
    asks = [
        (ask, singles[ask.of]) for ask in view.asks if is_open and (context["hosting"] or user_id in (ask.user, ask.of))
    ]
    has_a_place = context["seated"] or context["queued"]
    is_free = user_id in singles if waiting and has_a_place else not has_a_place and not context["shut_out"]
    may_ask = is_free and singles.keys() - {user_id} and all(ask.user != user_id for ask in view.asks)
    return {
        "table": context["table"],
        "user": context.request.user,
        "waiting": waiting,
        "has_a_place": has_a_place,
        "asks": asks,
        "may_ask": may_ask and is_open,
        "may_pair": waiting and context["hosting"] and len(singles) > 1,
    }
