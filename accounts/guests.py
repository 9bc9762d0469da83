import secrets

from django.contrib.auth import login
from django.http import HttpRequest

from accounts.models import User


def ensure_user(request: HttpRequest, name: str = "") -> User:
    """The visitor's account; somebody without one becomes a guest."""
    if isinstance(request.user, User):
        return request.user
    user = User.objects.create_user(name or f"Guest {secrets.token_hex(3)}", is_guest=True)
    login(request, user)
    return user
