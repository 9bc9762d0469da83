import threading

from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.db import connection

_turns = threading.Semaphore(2)  # more at once would crowd the tables' thread off its core


class ConsiderateHasher(PBKDF2PasswordHasher):
    """Django's own hash. It is slow on purpose, so ten logins at once must not hold all the pool's connections."""

    def encode(self, password: str, salt: str, iterations: int | None = None) -> str:
        if not connection.in_atomic_block:
            connection.close()
        with _turns:
            return super().encode(password, salt, iterations)
