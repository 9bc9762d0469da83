"""Live tables: a table is a log of entries, and its state a pure fold over them.

See docs/developers/architecture.md.
"""
