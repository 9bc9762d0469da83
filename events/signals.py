from django.dispatch import Signal

# With `event_id`, inside the transaction: something has happened that may let the event move on.
event_changed = Signal()
