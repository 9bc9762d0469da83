from django.dispatch import Signal

# Sent with `club`, inside the transaction that closes it.
club_closed = Signal()

# Sent with `club`, `user`, `actor` and `act`, inside the transaction in which somebody else answered the user's
# request, removed them or changed their role. `act` is the audit log's code, and `actor` is None for the site.
membership_changed = Signal()

# Sent with `club` and `user`, inside the transaction in which the user asks to join.
join_requested = Signal()

# Sent with `club`, inside the transaction that leaves it with guests and no owner.
owner_wanted = Signal()
