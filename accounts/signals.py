from django.contrib.auth import get_user_model
from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

# Sent with `user_id`, after commit, when what a player may do has changed: a logout, a new name or password, a
# deletion, a block, a ban, a removal from a club. Their open sockets then check their access again.
access_changed = Signal()

# Sent with `user_id` and `club_id`, inside the transaction, when a ban, a block or leaving a club may keep a player
# from a game. `club_id` is None for the whole site.
shut_out = Signal()

# Sent with `user` and `other` when one blocks the other.
player_blocked = Signal()

# Sent with `user`, already nameless, inside the transaction that deletes the account, so that all goes or nothing.
# Receivers remove what else names the player.
account_deleted = Signal()

# Sent with `guest` and `user`, inside the transaction that brings a guest into an account. Receivers give the account
# whatever refers to the guest, and must not depend on their order. The guest is then deleted like any account.
guest_merged = Signal()

# Sent with `user`, inside the transaction that closes a guest whom no browser can reach any more. Receivers free what
# others would wait for, such as a seat.
guest_left_behind = Signal()

# Sent with `guest`, to say what would be merged or left behind. Each receiver returns a list of short phrases.
collect_belongings = Signal()

# Sent with `guest` and `name` before a guest is renamed. A receiver refuses by raising a ValidationError.
guest_name_wanted = Signal()

# Sent with `keys`, after commit, when the players who have these name keys may be shown differently.
names_changed = Signal()

# Sent with `user` for the data download. Each receiver returns a dict of sections, fit for DjangoJSONEncoder.
collect_data = Signal()


def announce_access_change(user_id: int) -> None:
    # For the sockets that the signal does not reach.
    get_user_model().objects.filter(pk=user_id).update(access_changed_at=timezone.now())
    transaction.on_commit(lambda: access_changed.send(sender=None, user_id=user_id), robust=True)
