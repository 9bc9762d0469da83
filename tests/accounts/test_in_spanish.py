"""The account pages for somebody who reads Spanish."""

import pytest
from django.test import Client
from django.utils import translation

from accounts.models import User
from accounts.search import player_named
from accounts.services import delete_account
from tests.accounts.steps import sign_up

pytestmark = pytest.mark.django_db


@pytest.fixture
def spanish():
    return Client(headers={"Accept-Language": "es-MX"})


def test_djangos_and_allauths_refusals_speak_with_the_sites_voice(spanish):
    assert "Escribe un correo válido." in sign_up(spanish, "Inés", "ines@").text
    assert "Escribe la misma contraseña las dos veces." in sign_up(spanish, "Inés", password2="otra").text
    assert "Usa como máximo 254 caracteres" in sign_up(spanish, "Inés", "a" * 250 + "@example.org").text


def test_the_confirmation_mail_is_in_spanish_and_names_its_player_plainly(spanish, outbox):
    sign_up(spanish, "O'Inés", "ines@example.org")
    assert outbox[0].subject == "Confirma tu correo para Nertz"
    assert outbox[0].body.startswith('La cuenta de Nertz "O\'Inés" nos dio')


def test_a_name_is_shown_in_spanish_but_stored_in_english(player):
    guest = User.objects.create_user(player.username, is_guest=True)
    with translation.override("es"):
        assert (guest.shown_name, str(guest)) == ("Zoë Lee (invitado)", "Zoë Lee (guest)")
        assert player_named(guest.shown_name) == player_named(str(guest)) == guest
        delete_account(player)
        assert (player.shown_name, str(player)) == ("Jugador eliminado", "Deleted player")
