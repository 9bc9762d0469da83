import re

from django.contrib.auth import get_user

PASSWORD = "thirteen to go"
NEW_PASSWORD = "red on black always"


def sign_up(client, name, email="", **extra):
    data = {"username": name, "email": email, "password1": PASSWORD, "password2": PASSWORD}
    return client.post("/accounts/signup/", data | extra)


def log_in(client, name, password=PASSWORD, **request):
    return client.post("/accounts/login/", {"login": name, "password": password}, **request)


def choose_password(client, link):
    form = client.get(link)["Location"]
    return client.post(form, {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD})


def logged_in(client):
    user = get_user(client)
    return user if user.is_authenticated else None


def link_in(text):
    return re.search(r"https?://\S+", text)[0]
