from django import template

from clubs.models import Club

register = template.Library()


@register.simple_tag
def club_url(club: Club, route: str, *args: object) -> str:
    return club.url(route, *args)
