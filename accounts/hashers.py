from django.contrib.auth.hashers import PBKDF2PasswordHasher

from accounts import slow_work


class ConsiderateHasher(PBKDF2PasswordHasher):
    """Django's own hash. It is slow on purpose, so it waits in the line for passwords."""

    def encode(self, password: str, salt: str, iterations: int | None = None) -> str:
        with slow_work.passwords.turn():
            return super().encode(password, salt, iterations)
