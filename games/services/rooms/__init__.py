"""Rooms, which outlast their matches. Call these in the club's scope."""
