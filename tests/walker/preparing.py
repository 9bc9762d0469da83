"""What must have happened before some forms have any work to do. Each takes the world and the user who will send the
form, and may return parameters for its address."""

from functools import partial

from allauth.account.forms import default_token_generator
from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from allauth.account.utils import user_pk_to_url_str
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session

from accounts import blocks, moving
from accounts.merging import FORMER_GUEST
from accounts.models import User
from accounts.services import set_address
from clubs.models import Sanction
from events.services import planning
from games.engine.cards import DECK
from games.live import entries
from games.models.inbox import Subscription
from games.services import inbox, logs, partners, quick_join
from games.services.ranked import queue
from games.services.rooms import line
from moderation.services import sanctions
from social.services import invitations, inviting
from tests.events.steps import event_in, start
from tests.games.challenges.attempts import challenge_in, play
from tests.games.matches import stored_match
from tests.games.tables import table_for
from tests.pads.steps import pad_with
from tests.social.steps import befriend

ADDRESS = "sender@example.org"


def unconfirmed_address(world, user):
    set_address(user, ADDRESS)
    return {"key": EmailConfirmationHMAC(EmailAddress.objects.get(user=user)).key}


def confirmed_address(world, user):
    set_address(user, ADDRESS)
    EmailAddress.objects.filter(user=user).update(verified=True)


def reset_link(world, user):
    return {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}


def moving_guest(world, user):
    return {"token": moving.token_for(User.objects.create_user("Mover", is_guest=True))}


def subscription(world, user):
    Subscription.objects.create(user=user, time_zone="UTC")
    return {"token": inbox.unsubscribe_signer().sign(str(user.pk))}


def former_guest(world, user):
    guest = User.objects.create_user("Former Guest", is_guest=True, offered_to=user)
    for session in map(SessionStore, Session.objects.values_list("pk", flat=True)):
        if session.get(SESSION_KEY) == str(user.pk):
            session[FORMER_GUEST] = guest.pk
            session.save()


def invitation(world, user):
    return {"token": world.invite.token}


def block(world, user):
    blocks.block(user, world.member)


def warning(world, user):
    return {"sanction_id": sanctions.impose(world.club, world.owner, user, Sanction.Kind.WARNING, "Because").pk}


def place_in_the_queue(world, user):
    queue.join(user, world.club)


def finished_match(world, user):
    return {"table_id": stored_match(world.club, [user], bots=[1]).table_id}


def alone_beside_company(world, user):
    quick = {"size": quick_join.SEATS, "auto_start": True, "public": True}
    table_for(world.club, world.player, **quick)
    return {"table_id": table_for(world.club, user, **quick).id}


def seat_with_a_line(world, user):
    table = table_for(world.club, user, world.player)
    line.sit_or_wait(table, world.member)
    return {"table_id": table.id}


def removed_member(world, user):
    return {"table_id": table_for(world.club, user, barred=[world.member.pk]).id}


def place_in_line(world, user):
    table = table_for(world.club, world.player, world.member)
    line.sit_or_wait(table, user)
    return {"table_id": table.id}


def between_rounds(world, user):
    decks = (DECK,) * len(logs.look(world.table).seats)
    for entry in (partial(entries.Dealt, decks=decks), entries.Go, entries.Stalled):
        logs.submit(world.table, lambda _, at, entry=entry: entry(at))


def request_to_be_a_partner(world, user):
    partners.ask(world.table, world.member, user.pk)


def pair(world, user):
    partners.pair(world.table, world.owner, world.owner.pk, world.member.pk)


def unsaved_pad(world, user):
    return {"pad_id": pad_with(world.club, user, [(20, 0), (9, 4)]).id}


def named_challenge(world, user):
    return {"challenge_id": challenge_in(world.club, world.player, user).id}


def played_challenge(world, user):
    challenge = challenge_in(world.club, world.player, user)
    for entrant in (world.player, user):
        play(challenge, entrant)
    return {"challenge_id": challenge.id}


def link_challenge_with_a_result(world, user):
    challenge = challenge_in(world.club, user)
    for entrant in (world.player, user):
        play(challenge, entrant)
    return {"challenge_id": challenge.id}


def friend(world, user):
    befriend(user, world.player)
    return {"user_id": world.player.pk}


def friend_and_a_table(world, user):
    return friend(world, user) | {"table_id": table_for(world.club, user, size=4).id}


def invitation_to_a_table(world, user):
    befriend(user, world.player)
    inviting.to_table(world.club, world.player, user, table_for(world.club, world.player, size=4))
    return {"invitation_id": invitations.pending_for(user)[0].id}


def event_for_pairs(world, user):
    return {"event_id": event_in(world.club, world.owner, [user], pairs_allowed=True).id}


def event_that_is_over(world, user):
    event = event_in(world.club, world.owner, [user], title="")
    planning.cancel(event, world.owner)
    return {"event_id": event.id}


def appointment(world, user):
    event = event_in(world.club, world.owner, [user, world.player], way="appointment")
    return {"event_id": event.id, "stage_table_id": start(event)[0].pk}
