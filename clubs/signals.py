from django.dispatch import Signal

# Sent with `club`, inside the transaction that closes it.
club_closed = Signal()
