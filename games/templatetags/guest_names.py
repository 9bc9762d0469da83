from django import template

from accounts.models import User
from games.live.protocol import TableView
from games.services import quick_join

register = template.Library()
register.filter("keeps_out_by_name", quick_join.is_kept_out_by_name)


@register.filter
def unmarked_guests(view: TableView) -> set[int]:
    """The ids of the seated guests whose names do not already say so."""
    seated = User.objects.filter(pk__in=[person.user for seat in view.seats for person in seat.people])
    return set(seated.filter(is_guest=True, has_namesake=False).values_list("pk", flat=True))
