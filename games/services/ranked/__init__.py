"""The queue, ratings and leaderboards."""
