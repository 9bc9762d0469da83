"""A club's standings, from the matches that its members play against each other."""
