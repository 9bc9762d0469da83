"""Crowds that arrive at once, beside tables that are already playing."""
