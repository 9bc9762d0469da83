"""How slow each person's line is, and how a table evens that out.

At an evened table every browser holds its moves back until they take as long as the farthest person's. So a new face
takes as long to turn for everybody, and a race goes to whoever answered sooner on their own screen.

A browser times its own moves to work out its hold. What the server measures only sets the round trip that all of them
match, so whoever answers heartbeats late waits with everybody else.
"""

NEAR_MS = 50  # a table of lines no slower than this is left alone
LIMIT_MS = 250  # nobody is slowed by more, however far away another is
STEP_MS = 10  # a smaller change is not worth an entry in the log
BEATS_TIMED = 4  # the quickest of so many stands for the line, since a busy moment only ever adds time


def asked_of_others(round_trip_ms: int) -> int:
    """The round trip that this line makes the others match."""
    return 0 if round_trip_ms <= NEAR_MS else min(round_trip_ms, LIMIT_MS)
