"""The policy of ranked play, as pure functions of their inputs and the time."""
