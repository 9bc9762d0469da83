"""Friends and invitations, made as players make them."""

from accounts import friends
from clubs.scope import all_clubs, club_scope
from social.models import Invitation
from social.services import inviting


def befriend(user, *others):
    for other in others:
        friends.ask(user, other)
        friends.ask(other, user)


def invite(club, sender, receiver, table=None):
    """Returns the table, and the newest invitation between the two."""
    with club_scope(club):
        table = inviting.to_table(club, sender, receiver, table)
    with all_clubs():
        return table, Invitation.objects.filter(sender=sender, receiver=receiver).order_by("sent_at").last()
