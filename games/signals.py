"""News from the tables, for whatever builds on them."""

from django.dispatch import Signal

# With `table_id`, from any thread: the log has something new for the database.
table_marked = Signal()

# The rest are sent inside the archiving transaction and the club's scope, so a receiver's writes happen with it.
table_copied = Signal()  # with `table`: its seats, rules or status may have changed
round_archived = Signal()  # with `round`, exactly once
match_finished = Signal()  # with `match`, whatever its ending; and again whenever its verdict is corrected
