"""The stored figures that a migration changes on purpose, by release, figure and row. Each follows from the rules."""

NO_PLACE = {"place": None}
NO_ROUNDS = {"rounds": 0, "calls": 0, "points": 0, "cards": 0}

CORRECTIONS = {
    "0.1": {
        "scores": {
            # A bot takes no place in a ranked match, or in a challenge.
            **dict.fromkeys(["17", "24", "25", "27", "28", "30", "31"], NO_PLACE),
            # Both entrants of the closed challenge scored 7 in the same time, so they tie for first.
            **{seat: {"won": False} for seat in ("23", "26")},
            # The daily deal is still open.
            "29": {"place": None, "won": False},
        },
        # The one round of the void match counts in no total: players 2 and 3 scored 9 and -2 in it.
        "careers": {"12": {"rounds": 1, "calls": 0, "points": -3, "cards": 3}, "14": NO_ROUNDS},
    }
}
