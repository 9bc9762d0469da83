"""Stored matches, and what is read from them."""
