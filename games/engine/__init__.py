"""The rules of docs/rules.md as pure functions over immutable values. Piles run from bottom to top."""
