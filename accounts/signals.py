from django.dispatch import Signal

# Sent with `user_id`, after commit, when what a player may do has changed: a logout, a ban, a removal from a club.
# Their open sockets then check their access again.
access_changed = Signal()
