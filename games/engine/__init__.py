"""The rules of docs/players/rules.md as pure functions over immutable values. Piles run from bottom to top."""
