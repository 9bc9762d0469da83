from django import template

from games.services import play_now

register = template.Library()
register.simple_tag(play_now.usual_length)
