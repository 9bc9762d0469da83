from accounts.text import name_key

__all__ = ["is_letter", "name_key"]
is_letter = str.isalnum
