"""The score pad, for matches that are played with real cards."""
